import { SAMPLE_MS } from "./limits";
import type { Counters, Sample } from "./samples";

/** The whole shop at one moment. Counts are per second, ratios in percent, and null means nothing to tell. */
export interface Tick {
  at: number;
  origins: number;
  shopperViews: number | null;
  edgeRequests: number | null;
  edgeHitRatio: number | null;
  /** Of the keys that origins read, the share found in either tier, and in each. */
  originHitRatio: number | null;
  memoryHitRatio: number | null;
  redisHitRatio: number | null;
  expiries: number | null;
  evictions: number | null;
  loads: number | null;
  queries: number | null;
  loadsPerMiss: number | null;
  fillWaitMs: number | null;
  outboxLagMs: number | null;
}

/** Two samples in a row from one origin. */
type Span = [before: Sample, after: Sample];

/** A longer silence is shown as a gap, and not as an average across it. */
export const LONGEST_SPAN_MS = 10_000;

/**
 * Origins take their samples at different moments. So each span between two samples counts for the ticks that it
 * covers, and each tick is summed over the origins.
 */
export function ticksOf(samples: readonly Sample[], from: number, to: number): Tick[] {
  const covering = new Map<number, Span[]>();
  for (let at = tickAfter(from); at <= to; at += SAMPLE_MS) covering.set(at, []);
  const latest = new Map<string, Sample>();
  for (const after of samples) {
    const before = latest.get(after.origin);
    latest.set(after.origin, after);
    if (!before || after.at - before.at > LONGEST_SPAN_MS) continue;
    for (let at = tickAfter(before.at); at <= after.at; at += SAMPLE_MS) covering.get(at)?.push([before, after]);
  }
  return Array.from(covering, ([at, spans]) => tickOf(at, spans));
}

function tickAfter(moment: number): number {
  return (Math.floor(moment / SAMPLE_MS) + 1) * SAMPLE_MS;
}

function tickOf(at: number, spans: Span[]): Tick {
  const rates = (name: keyof Counters): number[] => spans.flatMap((span) => rateOf(span, name));
  const summed = (name: keyof Counters): number | null => sum(rates(name));
  // Every origin reads the same Redis and the same edges, so their readings are averaged.
  const shared = (name: keyof Counters): number | null => divide(summed(name), rates(name).length);
  const [edgeHits, edgeRequests] = [shared("edgeHits"), sum([shared("edgeHits"), shared("edgeMisses")])];
  const [hits, memoryHits] = [summed("hits"), summed("memoryHits")];
  const reads = sum([hits, summed("misses")]);
  const lags = spans.flatMap(([, { reading }]) => reading.lagMs ?? []);
  return {
    at,
    origins: spans.length,
    shopperViews: summed("shopperViews"),
    edgeRequests,
    edgeHitRatio: divide(edgeHits, edgeRequests, 100),
    originHitRatio: divide(hits, reads, 100),
    memoryHitRatio: divide(memoryHits, reads, 100),
    redisHitRatio: hits === null || memoryHits === null ? null : divide(hits - memoryHits, reads, 100),
    expiries: shared("expired"),
    evictions: shared("evicted"),
    loads: summed("loads"),
    queries: summed("queries"),
    loadsPerMiss: divide(summed("loads"), summed("misses")),
    fillWaitMs: divide(summed("waitedMs"), summed("waits")),
    outboxLagMs: lags.length > 0 ? Math.max(...lags) : null,
  };
}

/** None if the counter is missing at either end, or fell because its part restarted. */
function rateOf([before, after]: Span, name: keyof Counters): number[] {
  const rise = (after.reading[name] ?? Number.NaN) - (before.reading[name] ?? Number.NaN);
  return rise >= 0 ? [(rise * 1000) / (after.at - before.at)] : [];
}

function sum(values: (number | null)[]): number | null {
  return values.length > 0 && !values.includes(null) ? values.reduce<number>((a, b) => a + (b ?? 0), 0) : null;
}

function divide(part: number | null, whole: number | null, scale = 1): number | null {
  return part === null || !whole ? null : (part / whole) * scale;
}
