import { lane } from "@/lib/platform/work-queue";

/** Sitemaps and the feed read the whole catalogue. However many crawlers ask, they share one connection. */
export const crawl = lane("crawlers", { concurrency: 1, queueLength: 100, loadTimeoutMs: 30_000 });
