import type { Axis } from "@/components/charts/scale";
import type { Tick } from "../ticks";

export interface Panel {
  title: string;
  /** Each line's name, by the figure that it draws. The first is the one shown large. */
  lines: [keyof Tick, string][];
  y: Axis;
  about: string;
}

export const PANELS: Panel[] = [
  {
    title: "Edge hit ratio",
    lines: [["edgeHitRatio", "Hits"]],
    y: { unit: "%", max: 100 },
    about: "Pages and assets that the edge answered from its own copy, stale ones included.",
  },
  {
    title: "Edge requests a second",
    lines: [["edgeRequests", "Requests"]],
    y: { max: 5 },
    about: "For pages and assets. Prices and private pages pass through uncounted.",
  },
  {
    title: "Origin hit ratio",
    lines: [
      ["originHitRatio", "All hits"],
      ["memoryHitRatio", "Memory"],
      ["redisHitRatio", "Redis"],
    ],
    y: { unit: "%", max: 100 },
    about: "Prices and page data found in an origin's memory, or else in Redis. A price job makes it dip.",
  },
  {
    title: "Keys lost by Redis a second",
    lines: [
      ["expiries", "Expiries"],
      ["evictions", "Evictions"],
    ],
    y: { max: 5 },
    about: "Expiries are normal. Evictions mean that Redis is short of memory.",
  },
  {
    title: "Database loads a second",
    lines: [
      ["loads", "Keys"],
      ["queries", "Queries"],
    ],
    y: { max: 5 },
    about: "What the misses cost PostgreSQL. One query loads a whole batch of keys.",
  },
  {
    title: "Loads per miss",
    lines: [["loadsPerMiss", "Loads"]],
    y: { max: 1 },
    about: "Under 1 when readers share a load. Early refreshes load without a miss, and can lift it over 1.",
  },
  {
    title: "Fill wait",
    lines: [["fillWaitMs", "Mean wait"]],
    y: { unit: "ms", max: 10 },
    about: "How long a miss waited, on average, for its value to be filled.",
  },
  {
    title: "Outbox lag",
    lines: [["outboxLagMs", "Slowest origin"]],
    y: { unit: "ms", max: 200 },
    about: "How far an origin's cache may be behind PostgreSQL. Past 1 s it is not trusted.",
  },
];
