import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Queryable } from "@/db/client";
import type { Catalog } from "@/lib/catalog/pages/page";
import { workQueue } from "@/lib/platform/work-queue";

/** What sitemaps and the feed are made from. */
export interface CrawlSource {
  sql: Queryable;
  catalog: Pick<Catalog, "categories" | "covers" | "shop">;
  publicUrl: string;
  queue<Result>(task: () => Promise<Result>): Promise<Result>;
}

const MAX_REST_MS = 250;

/**
 * They read the whole catalogue. However many crawlers ask, they take turns on one connection. While several do, each
 * turn is followed by a rest twice as long, which leaves the processor to shoppers. A lone crawler is not held back.
 */
export function crawlSource(
  sql: Queryable,
  catalog: CrawlSource["catalog"],
  publicUrl: string,
  rest: (ms: number) => Promise<unknown> = sleep,
): CrawlSource {
  const turns = workQueue({ concurrency: 1, queueLength: 100, loadTimeoutMs: 30_000 });
  let crawlers = 0;
  let lastTurnMs = 0;

  async function takeTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    if (crawlers > 1) await rest(Math.min(2 * lastTurnMs, MAX_REST_MS));
    const began = performance.now();
    return task().finally(() => (lastTurnMs = performance.now() - began));
  }

  function queue<Result>(task: () => Promise<Result>): Promise<Result> {
    crawlers++;
    // Crawlers share no turn, because sending one result to many costs more than making it.
    return turns(randomUUID(), () => takeTurn(task)).finally(() => crawlers--);
  }
  return { sql, catalog, publicUrl, queue };
}
