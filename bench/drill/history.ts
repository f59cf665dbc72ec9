import { TRUST_MS } from "@cho-pho/cache";
import type { Price } from "@/lib/pricing/prices";

/** Every product starts at the first price and is written once, to the second, so a lost invalidation stays visible. */
export const OLD_PRICE = 100_000;
export const NEW_PRICE = 90_000;

/** A request with no answer by then has hung. */
export const HANG_MS = 30_000;

export interface Request {
  kind: "price" | "edge price" | "page" | "write" | "cart" | "checkout";
  startedAt: number;
  endedAt: number;
  ok: boolean;
  prices?: Pick<Price, "id" | "price" | "unconfirmed">[];
}

/** What readers, writers and buyers saw, on this process's monotonic clock. */
export interface History {
  requests: Request[];
  /** By product: who wrote it, and when they were told that it was done. */
  writes: Map<number, { by: "app" | "sql"; doneAt: number }>;
  /** The id of each order that a buyer was told of. */
  orders: string[];
}

export interface Verdict {
  prices: number;
  /** Unmarked old prices after the app said done, or more than a second after a plain commit; and prices never written. */
  stale: number;
  /** The longest after any write that a request began and still got the old price, unmarked. */
  worstStalenessMs: number;
  unconfirmed: number;
  errors: number;
  pageErrors: number;
  hung: number;
  slowestMs: number;
  /** What the fault cost a shopper, who asks through the edge. */
  slowestEdgePriceMs: number;
}

/** Judges the requests that began in a span of time. */
export function check({ requests, writes }: History, from = 0, to = Number.POSITIVE_INFINITY): Verdict {
  const verdict = {
    prices: 0,
    stale: 0,
    worstStalenessMs: 0,
    unconfirmed: 0,
    errors: 0,
    pageErrors: 0,
    hung: 0,
    slowestMs: 0,
    slowestEdgePriceMs: 0,
  };
  for (const { kind, startedAt, endedAt, ok, prices = [] } of requests) {
    if (startedAt < from || startedAt >= to) continue;
    verdict.slowestMs = Math.max(verdict.slowestMs, endedAt - startedAt);
    if (kind === "edge price") verdict.slowestEdgePriceMs = Math.max(verdict.slowestEdgePriceMs, endedAt - startedAt);
    if (endedAt - startedAt >= HANG_MS) verdict.hung++;
    if (!ok) verdict[kind === "page" ? "pageErrors" : "errors"]++;
    for (const { id, price, unconfirmed } of prices) {
      const write = writes.get(id);
      verdict.prices++;
      if (unconfirmed) {
        verdict.unconfirmed++;
      } else if (price !== OLD_PRICE && price !== NEW_PRICE) {
        verdict.stale++;
      } else if (price === OLD_PRICE && write) {
        const lateness = startedAt - write.doneAt;
        verdict.worstStalenessMs = Math.max(verdict.worstStalenessMs, lateness);
        if (lateness > (write.by === "app" ? 0 : TRUST_MS)) verdict.stale++;
      }
    }
  }
  return verdict;
}
