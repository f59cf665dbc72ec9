import type { Sql } from "@/db/client";
import type { Defer } from "@/lib/system/clean-up";
import type { Progress } from "../model/result";
import { type App, openApp } from "./app";
import { addLoadCounter, seed } from "./database";
import { range } from "./numbers";
import { type Remote, startRemote } from "./remote";
import { startStores } from "./stores";
import { until } from "./time";

/** What an experiment is given. All of it is new, and is gone afterwards. */
export interface Lab extends App {
  sql: Sql;
  /** Adds products 1 to `size`, and resolves once the relay has dealt with them. */
  stock(size: number): Promise<void>;
  /** Starts more processes, each with a shop of its own on the same stores. */
  startServers(count: number, settings?: Record<string, string>): Promise<Remote[]>;
  killRedis(): Promise<void>;
  progress(share: number, step: string): void;
  defer: Defer;
}

export async function openLab(onProgress: (progress: Progress) => void, defer: Defer): Promise<Lab> {
  onProgress({ share: 0, step: "Starting a private PostgreSQL and Redis" });
  const { env, killRedis } = await startStores(defer);
  const app = await openApp(env, defer);
  const sql = await app.pool(4);
  await addLoadCounter(sql);
  return {
    ...app,
    sql,
    killRedis,
    defer,
    async stock(size) {
      await seed(sql, size);
      // The first `settle` wakes an idle relay. The second sits out the wait that writes have while an epoch is new.
      await app.shop.cache.settle();
      await until(async () => (await sql`SELECT FROM cho_pho_cache.outbox LIMIT 1`).count === 0);
      await app.shop.cache.settle();
    },
    startServers: (count, settings) => Promise.all(range(count).map(() => startRemote({ ...env, ...settings }, defer))),
    progress: (share, step) => onProgress({ share, step }),
  };
}
