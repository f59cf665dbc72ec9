import type { Queryable } from "@/db/client";
import type { Catalog } from "@/lib/catalog/pages/page";
import { type WorkQueue, workQueue } from "@/lib/platform/work-queue";

/** What sitemaps and the feed are made from. */
export interface CrawlSource {
  sql: Queryable;
  catalog: Pick<Catalog, "categories">;
  publicUrl: string;
  queue: WorkQueue;
}

/** They read the whole catalogue. However many crawlers ask, they share one connection. */
export function crawlSource(sql: Queryable, catalog: CrawlSource["catalog"], publicUrl: string): CrawlSource {
  return { sql, catalog, publicUrl, queue: workQueue({ concurrency: 1, queueLength: 100, loadTimeoutMs: 30_000 }) };
}
