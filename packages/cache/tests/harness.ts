import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";
import postgres from "postgres";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { Cache, connectRedis } from "../src/index.ts";
import { eventually, removeDir, startPostgres, startRedis, tempDir } from "./servers.ts";

/** A busy machine must not look like a dead Redis, or like a lease that ran out. */
export const PATIENT_REDIS = { commandTimeout: 60_000, socketTimeout: 60_000 };
export const PATIENT = { leaseMs: 60_000, waitMs: 90_000, loadTimeoutMs: 60_000 };
export const SILENT = { info() {}, warn() {} };

export const range = (length) => Array.from({ length }, (_, n) => n + 1);

/** A Redis for the calling file. It is started again if a test kills it. */
export async function useRedis(args = []) {
  const dir = tempDir();
  const part = await startRedis({ dir, restart: true, args });
  const admin = new Redis(part.url, { enableReadyCheck: false }).on("error", () => {});
  afterAll(async () => {
    admin.disconnect();
    await part.stop();
    removeDir(dir);
  });
  return { url: part.url, pid: () => part.pid, admin };
}

/** An empty PostgreSQL for the calling file. */
export async function usePostgres() {
  const dir = tempDir();
  const part = await startPostgres(dir);
  const sql = postgres(part.url, { onnotice() {}, prepare: false });
  afterAll(async () => {
    await sql.end({ timeout: 1 });
    await part.stop();
    removeDir(dir);
  });
  // A test's DDL can deadlock with a cache's own queries, and PostgreSQL may then choose the test's to fail.
  const run = (text) =>
    sql
      .unsafe(text)
      .simple()
      .catch((error) => (error.code === "40P01" ? run(text) : Promise.reject(error)));
  return { url: part.url, pid: () => part.pid, dir, sql, run };
}

/** A cache on connections of its own, as another process would have. */
export function newCache(url, options = {}, redisOptions = PATIENT_REDIS) {
  const redis = connectRedis(url, redisOptions);
  const cache = new Cache(redis, { namespace: randomUUID(), log: SILENT, ...PATIENT, ...options });
  onTestFinished(() => cache.close().then(() => redis.disconnect()));
  return cache;
}

export async function openCache(url, options, redisOptions) {
  const cache = newCache(url, options, redisOptions);
  await fresh(cache);
  return cache;
}

export const fresh = (cache) => vi.waitUntil(() => cache.status.fresh, { timeout: 30_000, interval: 5 });

/** Waits until the cache itself serves the value, so that neither a miss nor lost trust can hide a lost invalidation. */
export const cached = (family, id, value) =>
  eventually(async () => expect(await family.getMany([id])).toEqual({ values: [value], source: "hit" }));

/** The Redis keys of the values that have this family key. */
export const keysOf = (admin, namespace, key) => admin.keys(`${namespace}:*${key}#*`);

/** One number in a "database". A load reads it at once, and while `paused` returns only when the test lets it. */
export class Source {
  value: unknown = 1;
  paused = false;
  loads: { ids: number[]; finish(): void; fail(): void }[] = [];

  readonly #load = (ids) => this.load(ids);

  family(cache, options = {}) {
    return cache.family({ version: 1, key: (id) => `thing:${id}`, load: this.#load, ...options });
  }

  load(ids) {
    const seen = new Map(this.value === null ? [] : ids.map((id) => [id, this.value]));
    return new Promise((resolve, reject) => {
      this.loads.push({ ids, finish: () => resolve(seen), fail: () => reject(new Error("database down")) });
      if (!this.paused) resolve(seen);
    });
  }

  /** A barrier: resolves with the nth load once it has read the value. */
  started(n) {
    return vi.waitUntil(() => this.loads[n - 1], { timeout: 30_000, interval: 2 });
  }
}

export function manualClock() {
  const clock = { time: 1_800_000_000_000, now: () => clock.time };
  return clock;
}
