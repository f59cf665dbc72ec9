import { setTimeout as sleep } from "node:timers/promises";
import { takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { range, sum } from "../../rig/numbers";
import { LONG_TTL_MS, WAYS } from "../../ways";
import { priceSource } from "../../ways/sources";
import { readCounters } from "./counters";

export const POLICIES = { noeviction: "noeviction (Redis's default)", "allkeys-lru": "allkeys-lru (the shop)" };
export type Policy = keyof typeof POLICIES;

/** For each megabyte of room: more products than fit, and a set of others that would fit with ease. */
export const OLD_PER_MB = 9000;
export const NEW_PER_MB = 1000;
export const ROUNDS = 8;
const PAGE = 50;

export interface Full {
  /** The hit ratio of each pass over the new favourites. */
  rounds: number[];
  loaded: number;
  evicted: number;
  refused: number;
}

/** Fills Redis through the shop's cache, then moves all interest to other products. */
export async function measureFull(lab: Lab, policy: Policy, memoryMb: number): Promise<Full> {
  const { redis, sql } = lab;
  const reader = WAYS.earlyRefresh(lab, priceSource(sql, policy, LONG_TTL_MS));
  const [old, favourites] = [range(OLD_PER_MB * memoryMb), range(NEW_PER_MB * memoryMb, OLD_PER_MB * memoryMb + 1)];

  /** Returns how many of them came from PostgreSQL. */
  async function browse(ids: number[]): Promise<number> {
    for (let from = 0; from < ids.length; from += PAGE) await reader.read(ids.slice(from, from + PAGE));
    return sum((await takeLoads(sql)).map((load) => load.keys));
  }

  await redis.flushall();
  const { usedBytes } = await readCounters(redis);
  await redis.config("SET", "maxmemory-policy", policy);
  await redis.config("SET", "maxmemory", usedBytes + memoryMb * 2 ** 20);
  await browse(old);
  // Redis tells the ages of keys apart by whole seconds.
  await sleep(1100);
  // Resetting the counters would free their memory, and so make room.
  const before = await readCounters(redis);

  const loads: number[] = [];
  for (const _ of range(ROUNDS)) loads.push(await browse(favourites));
  const after = await readCounters(redis);
  return {
    rounds: loads.map((loaded) => 1 - loaded / favourites.length),
    loaded: sum(loads),
    evicted: after.evicted - before.evicted,
    refused: after.refused - before.refused,
  };
}
