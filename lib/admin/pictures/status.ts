import { z } from "zod";
import type { Queryable } from "@/db/client";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID } from "@/lib/platform/http/parse";

export interface FetchStatus {
  /** URLs that have yet to be fetched, or that will be tried again. */
  waiting: number;
  /** URLs that were given up. */
  failed: number;
  /** The newest URLs whose last attempt failed, each with one product that waits for it. */
  failures: {
    id: number;
    url: string;
    error: string;
    willRetry: boolean;
    productId: number | null;
    name: string | null;
  }[];
}

const LISTED = 200;

export async function readFetchStatus(sql: Queryable): Promise<FetchStatus> {
  const [counts] = await sql<[Omit<FetchStatus, "failures">]>`
    SELECT count(due_at) AS waiting, count(*) - count(due_at) AS failed
    FROM picture_sources WHERE id IN (SELECT source_id FROM wanted_pictures)`;
  const failures = await sql<FetchStatus["failures"]>`
    SELECT source.id, url, error, due_at IS NOT NULL AS will_retry, p.id AS product_id, p.name
    FROM picture_sources source
    CROSS JOIN LATERAL (SELECT product_id, group_id FROM wanted_pictures WHERE source_id = source.id LIMIT 1) AS wanted
    LEFT JOIN products p ON p.id = coalesce(wanted.product_id, (SELECT min(id) FROM products WHERE group_id = wanted.group_id))
    WHERE error IS NOT NULL ORDER BY source.id DESC LIMIT ${LISTED}`;
  return { ...counts, failures };
}

export const retryRequest = z.strictObject({ id: wholeNumber(1, MAX_ID).optional() });

/** Makes one failed source due again, or all of them. */
export async function retryPictures(sql: Queryable, id: number | undefined): Promise<void> {
  await sql`
    UPDATE picture_sources SET due_at = now(), attempts = 0, error = NULL
    WHERE error IS NOT NULL ${id ? sql`AND id = ${id}` : sql``}`;
}
