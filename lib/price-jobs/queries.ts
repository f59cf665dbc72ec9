import { and, between, lte } from "drizzle-orm";
import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { expr, NOW, orm } from "@/db/orm";
import { tags } from "@/lib/catalog/tags";
import { Problem } from "@/lib/platform/http/problem";
import { priceJobs } from "./schema";
import type { Job, ListedChange } from "./types";

export const JOBS_A_PAGE = 25;

const PRODUCT_TAG = tags.product(0).slice(0, -1);

function selectJobs(sql: Queryable, rest: Fragment): Promise<Job[]> {
  return sql<Job[]>`
    SELECT j.id,
      -- A sale is written at once, but for whoever asks it is scheduled until it starts.
      CASE WHEN j.status IN ('running', 'done') AND j.starts_at > now() AND undos.latest IS NULL THEN 'scheduled' ELSE j.status END AS status,
      j.total, j.done, j.description,
      CASE WHEN j.ends_at <= now() THEN 'ended' WHEN sales.first_start > now() THEN 'upcoming'
        WHEN sales.first_start IS NOT NULL THEN 'live' WHEN j.ends_at IS NOT NULL THEN 'ended' END AS sale,
      j.created_by, j.cancelled_by, j.created_at, j.starts_at, j.ends_at, j.finished_at, j.undoes, 
      CASE WHEN undos.running OR undos.restored > 0 OR own.changed = 0 THEN undos.latest END AS undone_by,
      NOT undos.running AND undos.restored > 0 AND undos.restored < own.changed AS partly_undone,
      undos.restored < own.changed AS list_prices_stand,
      j.status IN ('scheduled', 'running') OR sales.first_start IS NOT NULL OR (j.status = 'done' AND j.starts_at > now() AND undos.latest IS NULL) AS can_cancel,
      j.status NOT IN ('scheduled', 'running') AND NOT undos.running AND (
        sales.first_start IS NOT NULL
        OR undos.restored < own.changed
        OR EXISTS (SELECT FROM replaced_sales WHERE replaced_by = j.id AND ends_at > now())
      ) AS can_undo,
      j.skipped, j.skipped_count, j.error,
      json_build_object(
        'keysInvalidated', j.keys_invalidated, 'tagsPurged', j.tags_purged, 'freshAfterMs', j.fresh_after_ms,
        'productPagesPurged', (SELECT count(*) FROM unnest(j.tags_purged) AS tag WHERE starts_with(tag, ${PRODUCT_TAG}))
      ) AS caches
    FROM price_jobs j
    -- What counts is the prices that the undos have put back, less those that undoing them has changed again.
    CROSS JOIN LATERAL (
      SELECT max(u.id) FILTER (WHERE u.reverts AND u.status NOT IN ('failed', 'cancelled')) AS latest,
        coalesce(bool_or(u.reverts AND u.status = 'running'), false) AS running,
        coalesce(sum((SELECT count(*) FROM price_history WHERE job_id = u.id) * CASE WHEN u.reverts THEN 1 ELSE -1 END), 0) AS restored
      FROM undos_of(j.id) u
    ) AS undos
    -- Counting stops as soon as it is clear that some prices have not been put back.
    CROSS JOIN LATERAL (
      SELECT count(*) AS changed FROM (SELECT FROM price_history WHERE job_id = j.id LIMIT greatest(undos.restored, 0) + 1) AS counted
    ) AS own
    CROSS JOIN LATERAL (
      SELECT min(starts_at) AS first_start FROM sale_prices WHERE j.ends_at > now() AND job_id = j.id AND ends_at > now()
    ) AS sales
    ${rest}`;
}

export async function getJob(sql: Queryable, id: number): Promise<Job> {
  const [job] = await selectJobs(sql, sql`WHERE j.id = ${id}`);
  if (!job) throw new Problem(404, `There is no price job ${id}.`);
  return job;
}

/** Newest first. */
export function listJobs(sql: Queryable, before: number | null): Promise<Job[]> {
  return selectJobs(sql, sql`${before ? sql`WHERE j.id < ${before}` : sql``} ORDER BY j.id DESC LIMIT ${JOBS_A_PAGE}`);
}

interface JobMarker {
  id: number;
  description: string;
  startedAt: Date;
  finishedAt: Date | null;
}

/** The jobs that took effect in a span of time, to mark on a chart. */
export function jobsBetween(sql: Queryable, from: Date, to: Date): Promise<JobMarker[]> {
  const { id, description, startsAt, finishedAt } = priceJobs;
  const tookEffect = expr`NOT (status = 'cancelled' AND finished_at < starts_at) AND (ends_at IS NULL OR ends_at > starts_at)`;
  return orm(sql)
    .select({ id, description, startedAt: startsAt, finishedAt })
    .from(priceJobs)
    .where(and(between(startsAt, from, to), lte(startsAt, NOW), tookEffect))
    .orderBy(startsAt);
}

/** Some of a job's changes: those made, its sales, and those still to come, as they would be made today. */
export function changesOfJob(sql: Queryable, id: number, limit: number, offset = 0): Promise<ListedChange[]> {
  const first = sql`ORDER BY product_id LIMIT ${offset + limit}`;
  return sql<ListedChange[]>`
    SELECT c.id, sku, name, options, kind, starts_at, ends_at, "from", "to", pending,
      coalesce((SELECT price FROM price_at(c.id, "to", at) WHERE at IS NOT NULL), "to") AS pays
    FROM (
      SELECT p.id, p.sku, p.name, p.options, c.kind, c.starts_at, c.ends_at, c.at, c.pending,
        coalesce(c.old_price, p.price) AS "from", c.new_price AS "to"
      FROM price_jobs j, LATERAL (
        (SELECT product_id, 'price' AS kind, old_price, new_price, changed_at AS at, false AS pending,
          NULL::timestamptz AS starts_at, NULL::timestamptz AS ends_at
          FROM price_history WHERE job_id = j.id ${first})
        UNION ALL (SELECT product_id, 'price', p.price, target, greatest(j.run_at, now()), true, NULL, NULL
          FROM price_job_items i JOIN products p ON p.id = product_id, coalesce(i.price, changed_price(p.price, j.rule)) AS target
          WHERE job_id = j.id AND product_id > j.cursor AND p.price <> target AND p.price = coalesce(expected_price, p.price) ${first})
        -- Before a sale comes the list price that this job set, or else the one in force when the sale began.
        UNION ALL (SELECT product_id, 'sale', coalesce(
            (SELECT new_price FROM price_history WHERE job_id = j.id AND product_id = s.product_id),
            (SELECT old_price FROM price_history WHERE product_id = s.product_id AND changed_at > greatest(s.starts_at, j.created_at)
              ORDER BY changed_at LIMIT 1)
          ), price, greatest(starts_at, j.created_at), false, starts_at, ends_at
          FROM sale_prices s WHERE job_id = j.id ${first})
        UNION ALL (SELECT product_id, kind, old_price, new_price, NULL, false, NULL, NULL
          FROM sale_changes WHERE job_id = j.id AND EXISTS (SELECT FROM products WHERE id = product_id) ${first})
      ) AS c JOIN products p ON p.id = c.product_id
      WHERE j.id = ${id} ORDER BY p.id, c.kind, c.starts_at, c.old_price LIMIT ${limit} OFFSET ${offset}
    ) AS c
    ORDER BY c.id, kind, starts_at, "from"`;
}
