import { count, duration, figure } from "../../model/format";
import type { Findings } from "../../model/result";
import { keysOf } from "../../rig/numbers";
import { CACHES, LISTING_LOAD_MS, LISTINGS, type Measured, NAMES, type Parameters } from "./run";

const TONES = { inProcess: "red", redis: "blue", shop: "green", uncached: "grey" } as const;

type Facts = Pick<Measured, "readMicroseconds" | "coldStart"> & { prices: Record<keyof typeof CACHES, number> };

export function report(
  { agreement, readMicroseconds, coldStart }: Measured,
  { ttlMs, reads }: Parameters,
): Findings & Facts {
  const { inProcess, redis, shop } = agreement;
  return {
    prices: { inProcess: inProcess.prices, redis: redis.prices, shop: shop.prices },
    coldStart,
    readMicroseconds,
    sections: [
      {
        title: "Two servers, one price change",
        note: `What each server answers, with a TTL of ${duration(ttlMs)}. Redis alone is the shop with its memory tier turned off.`,
        charts: [inProcess.timeline, redis.timeline, shop.timeline],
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
      {
        title: "A cold server",
        note: `Server A has read ${LISTINGS} listings, whose query takes ${duration(LISTING_LOAD_MS)}. Server B now reads each for the first time, as it would after a restart.`,
        charts: [
          {
            kind: "bars",
            title: "Loads by server B",
            bars: keysOf(CACHES).map((way) => ({ name: CACHES[way], value: coldStart[way].loads, tone: TONES[way] })),
          },
        ],
        table: {
          columns: ["Cache", "Loads", "Time, ms"],
          rows: keysOf(CACHES).map((way) => [CACHES[way], coldStart[way].loads, coldStart[way].ms]),
        },
      },
    ],
    paragraph:
      `With a plain cache in each process, the two servers gave ${count(inProcess.prices, "price")} at once for one product, ` +
      `and an old one for ${duration(inProcess.staleMs)}: the server that takes a write can clear only its own memory. ` +
      `Redis alone gave ${count(redis.prices, "price")}, and the shop's memory tier ${figure(shop.prices)}, because every ` +
      `server follows one feed of invalidations and the writer waits for them. A read took ${figure(readMicroseconds.inProcess)} µs ` +
      `from the plain cache, ${figure(readMicroseconds.shop)} µs from the memory tier, ${figure(readMicroseconds.redis)} µs from ` +
      `Redis and ${figure(readMicroseconds.uncached)} µs from PostgreSQL. So Redis is not there to beat PostgreSQL at one row. ` +
      `It carries the feed, and it lets servers share a load: a cold server made ${count(coldStart.inProcess.loads, "listing load")} ` +
      `with only its own memory, and ${figure(coldStart.shop.loads)} with Redis behind it.`,
  };
}
