import type { Status } from "@cho-pho/cache";
import { CacheMetrics, type CacheTotals } from "@cho-pho/cache/metrics";
import { Counter, collectDefaultMetrics, Registry } from "prom-client";

/** Running totals since the origin started. Hot paths add to these plain numbers; Prometheus reads them on a scrape. */
const TOTALS = {
  requests: ["http_requests_total", "Requests received."],
  renders: ["page_renders_total", "Public pages rendered."],
  notModified: ["page_not_modified_total", "Public pages confirmed with a 304, without a render."],
  problemRenders: ["problem_page_renders_total", "Error pages rendered."],
  rendersShed: ["renders_shed_total", "Pages refused with a 503 because too many were waiting."],
  rendersAbandoned: ["renders_abandoned_total", "Pages not rendered because their client had left."],
} as const;

type OriginTotals = Record<keyof typeof TOTALS, number>;
export type Totals = OriginTotals & CacheTotals;

export interface Metrics {
  totals: OriginTotals;
  cache: CacheMetrics;
  /** The process's, the origin's and the cache's metrics, in Prometheus's text format. */
  text(): Promise<string>;
}

export function createMetrics(status: () => Status): Metrics {
  const registry = new Registry();
  const cache = new CacheMetrics();
  const totals = Object.fromEntries(Object.keys(TOTALS).map((total) => [total, 0])) as OriginTotals;
  collectDefaultMetrics({ register: registry });

  for (const [total, [name, help]] of Object.entries(TOTALS)) {
    new Counter({
      name,
      help,
      registers: [registry],
      collect() {
        this.reset();
        this.inc(totals[total as keyof OriginTotals]);
      },
    });
  }
  return { totals, cache, text: async () => (await registry.metrics()) + cache.text(status()) };
}
