import type { Status } from "./cache.ts";
import type { Observer } from "./options.ts";

const COUNTERS = {
  hits: ["cache_hits_total", "Keys served from memory or Redis."],
  memoryHits: ["cache_memory_hits_total", "Those of them that came from this process's memory."],
  misses: ["cache_misses_total", "Keys not served from the cache."],
  bypasses: ["cache_bypasses_total", "Misses because Redis was away or not trusted."],
  loads: ["cache_loads_total", "Keys loaded."],
  queries: ["cache_load_queries_total", "Batches in which those keys were loaded."],
  waits: ["cache_fill_waits_total", "Misses that waited for a fill."],
  waitedMs: ["cache_fill_waited_milliseconds_total", "Time that they waited."],
} as const;

export type CacheTotals = Record<keyof typeof COUNTERS, number>;

export const METRICS_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

/** A sample is the suffix and labels that follow the metric's name, and a value. */
type Sample = [suffix: string, value: number];

function metric(type: string, name: string, help: string, samples: Sample[]): string {
  const lines = samples.map(([suffix, value]) => `${name}${suffix} ${value === Infinity ? "+Inf" : value}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join("")}`;
}

class Histogram {
  readonly #buckets: { bound: number; count: number }[];
  #sum = 0;

  constructor(bounds: number[]) {
    this.#buckets = [...bounds, Infinity].map((bound) => ({ bound, count: 0 }));
  }

  observe(value: number): void {
    this.#sum += value;
    const bucket = this.#buckets.find(({ bound }) => value <= bound);
    if (bucket) bucket.count++;
  }

  samples(): Sample[] {
    let total = 0;
    const buckets = this.#buckets.map(({ bound, count }): Sample => {
      total += count;
      return [`_bucket{le="${bound === Infinity ? "+Inf" : bound}"}`, total];
    });
    return [...buckets, ["_sum", this.#sum], ["_count", total]];
  }
}

/** Give it to a cache as its `observer`. A read only adds to plain numbers, and the text is made on a scrape. */
export class CacheMetrics implements Observer {
  /** Running totals since the process started. */
  readonly totals = Object.fromEntries(Object.keys(COUNTERS).map((name) => [name, 0])) as CacheTotals;
  readonly #loading = { now: 0, peak: 0 };
  readonly #waits = new Histogram([0.002, 0.01, 0.05, 0.25, 1, 4]);
  readonly #ages = new Histogram([1, 10, 60, 300, 660]);
  readonly #errors = new Map<string, number>();

  hit(keys: number, oldestMs: number, tier: "memory" | "redis"): void {
    this.totals.hits += keys;
    if (tier === "memory") this.totals.memoryHits += keys;
    this.#ages.observe(oldestMs / 1000);
  }

  miss(keys: number, bypass: boolean): void {
    this.totals.misses += keys;
    if (bypass) this.totals.bypasses += keys;
  }

  load(keys: number): () => void {
    const loading = this.#loading;
    this.totals.loads += keys;
    this.totals.queries++;
    loading.peak = Math.max(loading.peak, ++loading.now);
    return () => loading.now--;
  }

  waited(ms: number): void {
    this.totals.waits++;
    this.totals.waitedMs += ms;
    this.#waits.observe(ms / 1000);
  }

  onError(kind: string): void {
    this.#errors.set(kind, (this.#errors.get(kind) ?? 0) + 1);
  }

  /** Prometheus's text format. It takes the cache's `status`. */
  text({ lagMs, memoryBytes, clockSkewMs }: Status): string {
    const { hits, misses, loads } = this.totals;
    const gauge = (name: string, help: string, value: number): string => metric("gauge", name, help, [["", value]]);
    return [
      ...Object.entries(COUNTERS).map(([total, [name, help]]) =>
        metric("counter", name, help, [["", this.totals[total as keyof CacheTotals]]]),
      ),
      gauge("cache_hit_ratio", "Hits over reads, since start.", hits / (hits + misses || 1)),
      gauge("cache_loads_per_miss", "Keys loaded over keys missed, since start.", loads / (misses || 1)),
      gauge("cache_loads_in_flight", "Loads running now.", this.#loading.now),
      gauge("cache_loads_in_flight_peak", "The most that have run at once.", this.#loading.peak),
      gauge("cache_memory_bytes", "The estimated size of the memory tier.", memoryBytes),
      gauge("outbox_lag_seconds", "Time since the moment up to which the cache is known to be fresh.", lagMs / 1000),
      gauge("clock_skew_seconds", "How far this clock is ahead of PostgreSQL's.", clockSkewMs / 1000),
      metric("histogram", "cache_fill_wait_seconds", "Time waited for a fill.", this.#waits.samples()),
      metric("histogram", "cache_value_age_seconds", "Age of the oldest value in a read.", this.#ages.samples()),
      metric(
        "counter",
        "cache_trouble_total",
        "Redis errors and timeouts, wait and load timeouts, shed loads and unconfirmed answers.",
        [...this.#errors].map(([kind, count]) => [`{kind="${kind}"}`, count]),
      ),
    ].join("");
  }
}
