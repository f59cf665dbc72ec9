import { randomUUID } from "node:crypto";
import type { RedisClient } from "@cho-pho/cache";
import { loop, type Worker } from "@cho-pho/cache/util";
import { gte } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import type { Services } from "@/lib/origin/services";
import type { Totals } from "@/lib/platform/metrics";
import { readEdgeStats } from "./edge-stats";
import { KEPT_MINUTES, SAMPLE_MS } from "./limits";
import { dashboardSamples } from "./schema";
import { delivered } from "./shoppers";

/** Running totals. Those of a part that did not answer are absent. */
export type Counters = Partial<
  Totals & typeof delivered & Record<"edgeHits" | "edgeMisses" | "expired" | "evicted", number>
>;

export interface Sample {
  /** Epoch milliseconds on PostgreSQL's clock, which all origins share. */
  at: number;
  origin: string;
  /** `lagMs` is null until the origin's relay has made its first pass. */
  reading: Counters & { lagMs: number | null };
}

/** Each sample costs one INFO, one request to each edge, and one statement. */
export function startSampler(services: Services): Worker {
  // A restarted origin counts from zero again, so it is a new origin.
  const origin = randomUUID();
  const { sql, cache, settings, metrics } = services;
  return loop(services.log, "sampler", SAMPLE_MS, async () => {
    const [edge, removed] = await Promise.all([readEdgeStats(settings), readRemovals(cache.redis)]);
    const own = { ...metrics.totals, ...metrics.cache.totals, lagMs: Math.round(cache.status.lagMs) };
    const reading = { ...own, ...delivered, ...removed, edgeHits: edge?.hits, edgeMisses: edge?.misses };
    await sql`
      WITH dropped AS (
        DELETE FROM dashboard_samples WHERE (taken_at, origin) IN (
          SELECT taken_at, origin FROM dashboard_samples
          WHERE taken_at < now() - make_interval(mins => ${KEPT_MINUTES}) FOR UPDATE SKIP LOCKED))
      INSERT INTO dashboard_samples (origin, reading) VALUES (${origin}, ${sql.json(reading)})`;
  });
}

/** Summed over a cluster's masters, and absent unless all of them answer. */
export async function readRemovals(redis: RedisClient): Promise<Counters> {
  const servers = "nodes" in redis ? redis.nodes("master") : [redis];
  const stats = await Promise.all(servers.map((server) => server.info("stats"))).catch(() => []);
  const counters: Record<string, number> = {};
  for (const [, name = "", count] of stats.join("\n").matchAll(/^(expired|evicted)_keys:(\d+)/gm))
    counters[name] = (counters[name] ?? 0) + Number(count);
  return counters;
}

/** Oldest first. */
export function samplesSince(sql: Queryable, moment: Date): Promise<Sample[]> {
  const { takenAt, origin, reading } = dashboardSamples;
  const at = expr`round(extract(epoch FROM ${takenAt}) * 1000)`.mapWith(Number);
  return orm(sql).select({ at, origin, reading }).from(dashboardSamples).where(gte(takenAt, moment)).orderBy(takenAt);
}
