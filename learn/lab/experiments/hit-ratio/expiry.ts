import type { ParametersOf } from "../../model/catalogue";
import { count, figure, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import { takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { anyOf, range, sum } from "../../rig/numbers";
import { sleepUntil } from "../../rig/time";
import { WAYS } from "../../ways";
import { priceSource } from "../../ways/sources";
import { readCounters } from "./counters";

/** The hit ratio depends only on the reads that a key gets in one TTL, so a sample of keys on a fast clock keeps it. */
const SAMPLE_KEYS = 1000;
const TTLS = 2;
const FASTEST_RATE = 20_000;
const SHORTEST_TTL_MS = 500;
const LONGEST_TTL_MS = 4000;

interface Expiry {
  reads: number;
  misses: number;
  /** Each key can miss once a TTL. */
  bound: number;
  expired: number;
  /** Keys loaded, as PostgreSQL counted them. */
  loaded: number;
  hitRatio: number;
  /** The least hit ratio that the bound allows for the reads that were made. */
  floor: number;
  /** Their share of the reads that were asked for. */
  delivered: number;
}

export async function expiry(lab: Lab, { keys, ttl, rate }: ParametersOf<"hit-ratio">): Promise<Findings> {
  const expiry: (Expiry & { ttl: number })[] = [];
  for (const share of [0.1, 0.25, 0.5, 1]) {
    const readsPerKey = (rate * ttl * share) / keys;
    lab.progress(0.15 + 0.35 * share, `Reading as if the TTL were ${ttl * share} s`);
    expiry.push({ ttl: ttl * share, ...(await measureExpiry(lab, readsPerKey)) });
  }
  const asked = expiry.at(-1) as (typeof expiry)[number];
  const lowest = Math.min(...expiry.flatMap(({ floor, hitRatio }) => [floor, hitRatio]));
  const delivered = Math.min(...expiry.map((row) => row.delivered));
  return {
    expiry,
    ...(delivered < 0.9 && {
      warning:
        `The machine fell behind: at worst it made ${percentage(delivered)} of the reads that were asked for. The hit ratios, ` +
        "and the least that they could be, are those of the reads that it made.",
    }),
    sections: [
      {
        title: "Misses and the bound",
        note:
          `Up to ${figure(SAMPLE_KEYS)} keys on a fast clock, each read as often in one TTL as each of ${figure(keys)} would be ` +
          `at ${figure(rate)} reads a second. Reads, misses and expiries are Redis's own counters.`,
        charts: [
          {
            kind: "lines",
            title: "Hit ratio by TTL",
            x: { label: "TTL", unit: "s" },
            y: { unit: "%", min: Math.floor(lowest * 10) * 10, max: 100 },
            series: [
              {
                name: "At least: 1 − bound ÷ reads",
                tone: "grey",
                dashed: true,
                points: expiry.map((row) => [row.ttl, row.floor * 100]),
              },
              { name: "Measured", tone: "blue", points: expiry.map((row) => [row.ttl, row.hitRatio * 100]) },
            ],
          },
        ],
        table: {
          columns: ["TTL, s", "Reads", "Misses", "Bound", "Expired", "Hit ratio", "At least"],
          rows: expiry.map((row) => [
            row.ttl,
            row.reads,
            row.misses,
            row.bound,
            row.expired,
            percentage(row.hitRatio),
            percentage(row.floor),
          ]),
        },
      },
    ],
    paragraph:
      `A key that is neither changed nor evicted misses at most once a TTL, however often it is read. So ${figure(keys)} keys ` +
      `and a TTL of ${figure(ttl)} s allow ${figure(keys / ttl)} misses a second, out of ${figure(rate)} reads. That is the ` +
      `bound. The scaled run made ${count(asked.reads, "read")} with a bound of ${figure(asked.bound)}, so its hit ratio had to be at ` +
      `least ${percentage(asked.floor)}. Redis's count of misses was ${figure(asked.misses)}, which makes it ${percentage(asked.hitRatio)}.`,
  };
}

/** Plain cache-aside, because one read is then one count in Redis. The shop's scripts look a key up several times. */
async function measureExpiry(lab: Lab, readsPerKey: number): Promise<Expiry> {
  const keys = Math.max(1, Math.min(SAMPLE_KEYS, Math.floor((FASTEST_RATE * LONGEST_TTL_MS) / 1000 / readsPerKey)));
  const readsPerTtl = readsPerKey * keys;
  const ttlMs = Math.min(LONGEST_TTL_MS, Math.max(SHORTEST_TTL_MS, Math.round((readsPerTtl / FASTEST_RATE) * 1000)));
  const reader = WAYS.plain(lab, priceSource(lab.sql, "expiry", ttlMs));

  /** Reads runs of neighbouring keys, as pages do, and stops on time even if the machine could not keep up. Returns that time. */
  async function readFor(ms: number): Promise<number> {
    const startedAt = Date.now();
    const size = Math.min(keys, Math.ceil(readsPerTtl / 200));
    for (let done = 0; Date.now() < startedAt + ms; ) {
      const first = anyOf(keys);
      await reader.read(range(size).map((offset) => ((first + offset) % keys) + 1));
      done += size;
      await sleepUntil(startedAt + Math.min(ms, (done / readsPerTtl) * ttlMs));
    }
    return startedAt + ms;
  }

  await lab.redis.flushall();
  // Keys filled together expire together. The count starts between two such waves.
  await readFor(1.5 * ttlMs);
  await takeLoads(lab.sql);
  await lab.redis.config("RESETSTAT");
  const endedAt = await readFor(TTLS * ttlMs);
  const counter = await readCounters(lab.redis);
  const loads = await takeLoads(lab.sql);
  // A last read that stalled may have missed in a third TTL, which is not being counted.
  const late = sum(loads.map((load) => (+load.startedAt >= endedAt ? load.keys : 0)));
  const [hits, misses, bound] = [counter("keyspace_hits"), counter("keyspace_misses") - late, keys * TTLS];
  const reads = hits + misses;
  return {
    reads,
    misses,
    bound,
    expired: counter("expired_keys"),
    loaded: sum(loads.map((load) => load.keys)) - late,
    hitRatio: reads && 1 - misses / reads,
    floor: Math.max(0, 1 - bound / reads),
    delivered: reads / (TTLS * readsPerTtl),
  };
}
