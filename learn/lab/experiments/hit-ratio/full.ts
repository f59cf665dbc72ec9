import { setTimeout as sleep } from "node:timers/promises";
import { compare } from "../../model/compare";
import { count, figure, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import { takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, mapKeys, range, sum } from "../../rig/numbers";
import { LONG_TTL_MS, WAYS } from "../../ways";
import { priceSource } from "../../ways/sources";
import { readCounters } from "./counters";

const POLICIES = { noeviction: "noeviction (Redis's default)", "allkeys-lru": "allkeys-lru (the shop)" };

/** For each megabyte of room: more products than fit, and a set of others that would fit with ease. */
export const OLD_PER_MB = 9000;
export const NEW_PER_MB = 1000;
const ROUNDS = 8;
const PAGE = 50;

interface Full {
  /** The hit ratio of each pass over the new favourites. */
  rounds: number[];
  loaded: number;
  evicted: number;
  refused: number;
}

export async function fullRedis(lab: Lab, memoryMb: number): Promise<Findings> {
  const full = await forEachKey(POLICIES, (policy, index) => {
    lab.progress(0.7 + 0.15 * index, `Filling Redis under ${policy}`);
    return measureFull(lab, policy, memoryMb);
  });
  const { noeviction, "allkeys-lru": lru } = full;
  const ended = ({ rounds }: Full): string => percentage(rounds.at(-1) as number);
  const passes = mapKeys(full, (policy) => ({
    points: full[policy].rounds.map((ratio, index): [number, number] => [index + 1, ratio * 100]),
  }));
  const [title, series] = ["Hit ratio of the new favourites", compare(POLICIES, passes).series("points")];
  return {
    full,
    sections: [
      {
        title: "A full Redis",
        note: `The shop's cache fills ${memoryMb} MB. Then shoppers turn to ${figure(NEW_PER_MB * memoryMb)} other products, and read them ${ROUNDS} times over.`,
        charts: [{ kind: "lines", title, x: { label: "pass" }, y: { unit: "%", max: 100 }, series }],
        table: compare(POLICIES, full).table("Policy", {
          "Keys loaded": "loaded",
          Evicted: "evicted",
          "Writes refused": "refused",
        }),
      },
    ],
    paragraph:
      `The bound holds only while Redis can store. Full and under noeviction, it refused ${count(noeviction.refused, "write")}, ` +
      `and the new favourites ended at a hit ratio of ${ended(noeviction)}. Under allkeys-lru it evicted ` +
      `${count(lru.evicted, "key")}, and they ended at ${ended(lru)}.`,
  };
}

/** Fills Redis through the shop's cache, then moves all interest to other products. */
async function measureFull(lab: Lab, policy: string, memoryMb: number): Promise<Full> {
  const { redis, sql } = lab;
  const reader = WAYS.earlyRefresh(lab, priceSource(sql, policy, LONG_TTL_MS));
  const [old, favourites] = [range(OLD_PER_MB * memoryMb), range(NEW_PER_MB * memoryMb, OLD_PER_MB * memoryMb + 1)];

  /** Returns how many of them came from PostgreSQL. */
  async function browse(ids: number[]): Promise<number> {
    for (let from = 0; from < ids.length; from += PAGE) await reader.read(ids.slice(from, from + PAGE));
    return sum((await takeLoads(sql)).map((load) => load.keys));
  }

  await redis.flushall();
  const usedBytes = (await readCounters(redis))("used_memory");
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
    evicted: after("evicted_keys") - before("evicted_keys"),
    refused: after("errorstat_OOM") - before("errorstat_OOM"),
  };
}
