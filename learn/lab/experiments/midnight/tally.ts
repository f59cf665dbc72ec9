import type { Load } from "../../rig/database";
import { mean, percentile, range } from "../../rig/numbers";
import type { Visits } from "./traffic";

/** Minutes from midnight, and a figure for the stretch that ends then. */
type Points = [minute: number, value: number][];

export interface Totals {
  listingLoads: number;
  priceLoads: number;
  /** Listing loads in the worst half minute after the deploy's own. */
  peakLoads: number;
  /** Listing reads after the deploy's own that took over half a load's time. */
  slowReads: number;
  /** Reads that began after the commit and still got the old price. */
  stalePrices: number;
  /** When the last of them began, in real time after the commit. */
  lastStaleMs: number;
}

export interface Outcome {
  totals: Totals;
  loads: Points;
  latency: Points;
  stale: Points;
}

interface Setting {
  start: number;
  end: number;
  loadMs: number;
  committedAt: number;
  minuteOf(moment: number): number;
}

/** By then the empty cache has been filled, and what follows comes from expiry. */
const SETTLED_MINUTE = -5;

export function tally(
  visits: Visits[],
  loads: Load[],
  { start, end, loadMs, committedAt, minuteOf }: Setting,
): Outcome {
  function over<Value>(minutes: number, events: [number, Value][], sumUp: (values: Value[]) => number): Points {
    const buckets = range((end - start) / minutes).map((): Value[] => []);
    for (const [moment, value] of events) buckets[Math.floor((minuteOf(moment) - start) / minutes)]?.push(value);
    return buckets.map((values, index) => [start + (index + 1) * minutes, sumUp(values)]);
  }

  const listingLoads = loads
    .filter(({ kind }) => kind === "listing")
    .map((load): [number, Load] => [+load.startedAt, load]);
  const prices = visits
    .flatMap((log) => log.prices)
    .map(([at, old]): [number, boolean] => [at, old && at > committedAt]);
  const staleFor = prices.filter(([, stale]) => stale).map(([at]) => at - committedAt);
  const listings = visits.flatMap((log) => log.listings);

  const loadPoints = over(0.5, listingLoads, (some) => some.length);
  const latency = over(0.5, listings, (times) => Math.round(10 * (mean(times) || 0)) / 10);
  return {
    totals: {
      listingLoads: listingLoads.length,
      priceLoads: loads.length - listingLoads.length,
      peakLoads: Math.max(...loadPoints.map(([minute, value]) => (minute > SETTLED_MINUTE ? value : 0))),
      slowReads: listings.filter(([at, tookMs]) => minuteOf(at) >= SETTLED_MINUTE && tookMs > loadMs / 2).length,
      stalePrices: staleFor.length,
      lastStaleMs: percentile(staleFor, 1) || 0,
    },
    loads: loadPoints,
    latency: latency.filter(([minute]) => minute > SETTLED_MINUTE),
    stale: over(1, prices, (reads) => Math.round((100 * reads.filter(Boolean).length) / (reads.length || 1))),
  };
}
