import { count, duration, figure } from "../../model/format";
import type { Findings } from "../../model/result";
import { keysOf } from "../../rig/numbers";
import { CACHES, type Measured, NAMES, type Parameters } from "./run";

const TONES = { inProcess: "red", shop: "green", uncached: "grey" } as const;

type Facts = Pick<Measured, "readMicroseconds"> & { prices: Record<keyof typeof CACHES, number> };

export function report({ agreement, readMicroseconds }: Measured, { ttlMs, reads }: Parameters): Findings & Facts {
  const { inProcess, shop } = agreement;
  return {
    prices: { inProcess: inProcess.prices, shop: shop.prices },
    readMicroseconds,
    sections: [
      {
        title: "Two servers, one price change",
        note: `What each server answers, with a TTL of ${duration(ttlMs)}.`,
        charts: [inProcess.timeline, shop.timeline],
        table: {
          columns: ["Cache", "Prices at once", "Stale for, ms", "Loads"],
          rows: keysOf(CACHES).map((way) => [
            CACHES[way],
            agreement[way].prices,
            agreement[way].staleMs,
            agreement[way].loads,
          ]),
        },
      },
      {
        title: "The cost of a read",
        note: `The mean of ${figure(reads)} reads of one price, one at a time, with the stores on the same machine. The query is the cheapest there is: one row by its key.`,
        charts: [
          {
            kind: "bars",
            title: "One read",
            unit: "µs",
            bars: keysOf(NAMES).map((way) => ({ name: NAMES[way], value: readMicroseconds[way], tone: TONES[way] })),
          },
        ],
      },
    ],
    paragraph:
      `With a cache in each process, the two servers gave ${count(inProcess.prices, "price")} at once for one product, and ` +
      `an old one for ${duration(inProcess.staleMs)}: the server that takes a write can clear only its own memory. With ` +
      `one cache in Redis they gave ${count(shop.prices, "price")}, and an old one for ${duration(shop.staleMs)}. A read ` +
      `took ${figure(readMicroseconds.inProcess)} µs from memory, ${figure(readMicroseconds.shop)} µs from Redis and ` +
      `${figure(readMicroseconds.uncached)} µs from PostgreSQL. The shop pays for the round trip, once for all the prices on a page.`,
  };
}
