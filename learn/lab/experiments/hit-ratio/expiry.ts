import { takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { anyOf, range, sum } from "../../rig/numbers";
import { sleepUntil } from "../../rig/time";
import { WAYS } from "../../ways";
import { priceSource } from "../../ways/sources";
import { readCounters } from "./counters";

/** The hit ratio depends only on the reads that a key gets in one TTL, so a sample of keys on a fast clock keeps it. */
export const SAMPLE_KEYS = 1000;
const TTLS = 2;
const FASTEST_RATE = 20_000;
const SHORTEST_TTL_MS = 500;
const LONGEST_TTL_MS = 4000;

export interface Expiry {
  reads: number;
  misses: number;
  /** Each key can miss once a TTL. */
  bound: number;
  expired: number;
  /** Keys loaded, as PostgreSQL counted them. */
  loaded: number;
  hitRatio: number;
}

/** Plain cache-aside, because one read is then one count in Redis. The shop's scripts look a key up several times. */
export async function measureExpiry(lab: Lab, readsPerKey: number): Promise<Expiry> {
  const keys = Math.max(1, Math.min(SAMPLE_KEYS, Math.floor((FASTEST_RATE * LONGEST_TTL_MS) / 1000 / readsPerKey)));
  const readsPerTtl = readsPerKey * keys;
  const ttlMs = Math.min(LONGEST_TTL_MS, Math.max(SHORTEST_TTL_MS, Math.round((readsPerTtl / FASTEST_RATE) * 1000)));
  const reader = WAYS.plain(lab, priceSource(lab.sql, "expiry", ttlMs));

  /** Reads runs of neighbouring keys, as pages do, and stops on time even if the machine could not keep up. */
  async function readFor(ms: number): Promise<void> {
    const startedAt = Date.now();
    const size = Math.min(keys, Math.ceil(readsPerTtl / 200));
    for (let done = 0; Date.now() < startedAt + ms; ) {
      const first = anyOf(keys);
      await reader.read(range(size).map((offset) => ((first + offset) % keys) + 1));
      done += size;
      await sleepUntil(startedAt + Math.min(ms, (done / readsPerTtl) * ttlMs));
    }
  }

  await lab.redis.flushall();
  // Keys filled together expire together. The count starts between two such waves.
  await readFor(1.5 * ttlMs);
  await takeLoads(lab.sql);
  await lab.redis.config("RESETSTAT");
  await readFor(TTLS * ttlMs);
  const { hits, misses, expired } = await readCounters(lab.redis);
  const loaded = sum((await takeLoads(lab.sql)).map((load) => load.keys));
  return { reads: hits + misses, misses, bound: keys * TTLS, expired, loaded, hitRatio: hits / (hits + misses) };
}
