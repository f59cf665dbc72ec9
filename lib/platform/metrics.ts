import type { Observer, Status } from "@cho-pho/cache";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

/** Running totals since the origin started. Hot paths add to these plain numbers; Prometheus reads them on a scrape. */
const TOTALS = {
  requests: ["http_requests_total", "Requests received."],
  renders: ["page_renders_total", "Public pages rendered."],
  notModified: ["page_not_modified_total", "Public pages confirmed with a 304, without a render."],
  hits: ["cache_hits_total", "Keys served from Redis."],
  misses: ["cache_misses_total", "Keys not served from Redis."],
  bypasses: ["cache_bypasses_total", "Misses because Redis was away or not trusted."],
  loads: ["cache_loads_total", "Keys loaded from PostgreSQL."],
  queries: ["cache_load_queries_total", "Batches in which those keys were loaded."],
  waits: ["cache_fill_waits_total", "Misses that waited for a fill."],
  waitedMs: ["cache_fill_waited_milliseconds_total", "Time that they waited."],
} as const;

export type Totals = Record<keyof typeof TOTALS, number>;

export interface Metrics {
  registry: Registry;
  totals: Totals;
  observer: Observer;
}

export function createMetrics(status: () => Status): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const names = Object.keys(TOTALS) as (keyof Totals)[];
  const totals = Object.fromEntries(names.map((name) => [name, 0])) as Totals;
  const loading = { now: 0, peak: 0 };
  collectDefaultMetrics({ register: registry });

  for (const total of names) {
    const [name, help] = TOTALS[total];
    new Counter({
      name,
      help,
      registers,
      collect() {
        this.reset();
        this.inc(totals[total]);
      },
    });
  }

  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge("cache_hit_ratio", "Hits over reads, since start.", () => totals.hits / (totals.hits + totals.misses || 1));
  gauge(
    "cache_loads_per_miss",
    "Keys loaded over keys missed, since start.",
    () => totals.loads / (totals.misses || 1),
  );
  gauge("cache_loads_in_flight", "Load queries running now.", () => loading.now);
  gauge("cache_loads_in_flight_peak", "The most that have run at once.", () => loading.peak);
  gauge(
    "outbox_lag_seconds",
    "Time since the moment up to which Redis is known to be fresh.",
    () => status().lagMs / 1000,
  );
  gauge("clock_skew_seconds", "How far this clock is ahead of PostgreSQL's.", () => status().clockSkewMs / 1000);
  gauge("cache_memory_bytes", "The size of the memory tier.", () => status().memoryBytes);

  const histogram = (name: string, help: string, buckets: number[]): Histogram =>
    new Histogram({ name, help, buckets, registers });
  const wait = histogram("cache_fill_wait_seconds", "Time waited for a fill.", [0.002, 0.01, 0.05, 0.25, 1, 4]);
  const age = histogram("cache_value_age_seconds", "Age of the oldest value in a read.", [1, 10, 60, 300, 660]);
  const trouble = new Counter({
    name: "cache_trouble_total",
    help: "Redis errors and timeouts, wait and load timeouts, shed loads and unconfirmed answers.",
    labelNames: ["kind"],
    registers,
  });

  const observer: Observer = {
    hit(keys, oldestMs) {
      totals.hits += keys;
      age.observe(oldestMs / 1000);
    },
    miss(keys, bypass) {
      totals.misses += keys;
      if (bypass) totals.bypasses += keys;
    },
    load(keys) {
      totals.loads += keys;
      totals.queries++;
      loading.peak = Math.max(loading.peak, ++loading.now);
      return () => loading.now--;
    },
    waited(ms) {
      totals.waits++;
      totals.waitedMs += ms;
      wait.observe(ms / 1000);
    },
    onError: (kind) => trouble.inc({ kind }),
  };
  return { registry, totals, observer };
}
