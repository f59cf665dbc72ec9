import type { Redis } from "ioredis";
import type { Orm, Sql } from "@/db/client";
import type { Cache } from "@/lib/cache";
import type { Relay } from "@/lib/invalidation/relay";
import { toProblem } from "@/lib/platform/http/failure";
import type { Problem } from "@/lib/platform/http/problem";
import type { Log } from "@/lib/platform/log";
import type { Metrics } from "@/lib/platform/metrics";
import { once } from "@/lib/platform/once";
import type { Settings } from "@/lib/platform/settings";

/** An origin's connections and shared parts. `lib/origin/open.ts` makes it; this file imports no driver. */
export interface Shop {
  settings: Settings;
  /** For reads and single statements. */
  sql: Sql;
  /** For transactions. They can wait on locks, and must not use up the connections that prices load on. */
  writer: Sql;
  orm: Orm;
  redis: Redis;
  cache: Cache;
  relay: Relay;
  log: Log;
  metrics: Metrics;
  /** See `perShop`. */
  parts: Map<string, unknown>;
}

const current = once("shop", (): { shop?: Shop } => ({}));

export function setShop(opened: Shop): void {
  current.shop = opened;
}

/** The shop of this process, for routes in `app/`. */
export function shop(): Shop {
  if (!current.shop) throw new Error("There is no shop: start Next.js through server.ts");
  return current.shop;
}

/** Something made on first use and then kept, once a shop however many bundles ask for it. */
export function perShop<T>(name: string, create: (shop: Shop) => T): (shop: Shop) => T {
  return (owner) => {
    if (!owner.parts.has(name)) owner.parts.set(name, create(owner));
    return owner.parts.get(name) as T;
  };
}

/** Turns an error into the answer for the caller, and logs it if it is a fault of this code. */
export function report({ log }: Shop, error: unknown): Problem {
  const problem = toProblem(error);
  if (problem.status === 500) log.error({ err: error }, "request failed");
  return problem;
}
