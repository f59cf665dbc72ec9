import { count, figure, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import { keysOf } from "../../rig/numbers";
import { SAMPLE_KEYS } from "./expiry";
import { NEW_PER_MB, POLICIES, type Policy, ROUNDS } from "./full";
import type { AtTtl, Measured, Parameters } from "./run";

const TONES = { noeviction: "red", "allkeys-lru": "green" } as const;

export function report({ expiry, full }: Measured, { keys, ttl, rate, memoryMb }: Parameters): Findings & Measured {
  const asked = expiry.at(-1) as AtTtl;
  const lastRound = (policy: Policy): string => percentage(full[policy].rounds.at(-1) as number);
  const lowest = Math.min(...expiry.flatMap(({ floor, hitRatio }) => [floor, hitRatio]));
  return {
    expiry,
    full,
    sections: [
      {
        title: "Misses against their bound",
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
                name: "1 − keys ÷ TTL ÷ rate",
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
      {
        title: "A full Redis",
        note: `The shop's cache fills ${memoryMb} MB. Then shoppers turn to ${figure(NEW_PER_MB * memoryMb)} other products, and read them ${ROUNDS} times over.`,
        charts: [
          {
            kind: "lines",
            title: "Hit ratio of the new favourites",
            x: { label: "pass" },
            y: { unit: "%", max: 100 },
            series: keysOf(POLICIES).map((policy) => ({
              name: POLICIES[policy],
              tone: TONES[policy],
              points: full[policy].rounds.map((ratio, index) => [index + 1, ratio * 100]),
            })),
          },
        ],
        table: {
          columns: ["Policy", "Keys loaded", "Evicted", "Writes refused"],
          rows: keysOf(POLICIES).map((policy) => [
            POLICIES[policy],
            full[policy].loaded,
            full[policy].evicted,
            full[policy].refused,
          ]),
        },
      },
    ],
    paragraph:
      `A key that is neither changed nor evicted misses at most once a TTL, however often it is read. So ${figure(keys)} keys ` +
      `and a TTL of ${figure(ttl)} s allow ${figure(keys / ttl)} misses a second, and at ${figure(rate)} reads a second the hit ratio ` +
      `should be at least ${percentage(asked.floor)}. In the scaled run Redis's count of misses was ${figure(asked.misses)}, against a ` +
      `bound of ${figure(asked.bound)}, in ${count(asked.reads, "read")}: ${percentage(asked.hitRatio)}. The bound holds only ` +
      `while Redis can store. Full and under noeviction, it refused ${count(full.noeviction.refused, "write")}, and the new ` +
      `favourites ended at a hit ratio of ${lastRound("noeviction")}. Under allkeys-lru it evicted ` +
      `${count(full["allkeys-lru"].evicted, "key")}, and they ended at ${lastRound("allkeys-lru")}.`,
  };
}
