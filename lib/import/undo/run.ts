import { and, desc, eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { lockProducts } from "@/db/transaction";
import { Problem } from "@/lib/platform/http/problem";
import type { Stores } from "@/lib/platform/stores";
import { LISTED } from "@/lib/price-jobs/types";
import { applyBatch } from "../apply";
import { getImport, takeTurn } from "../queries";
import { catalogImportChanges, catalogImports } from "../schema";
import type { CatalogImport } from "../types";
import { type Present, planUndo, type Undo } from "./plan";
import { type Changes, readState } from "./record";

/** Hands an import back to the worker, to be undone. One that is being undone, or has been, is returned as it is. */
export async function undoImport({ sql, write }: Stores, id: number, by: string): Promise<CatalogImport> {
  await write(async (tx) => {
    await tx`SELECT FROM catalog_imports WHERE id = ${id} FOR NO KEY UPDATE`;
    const { status, canUndo, undoneBy } = await getImport(tx, id);
    if (!canUndo && undoneBy) return;
    if (!canUndo)
      throw new Problem(409, `Import ${id} has ${status === "running" ? "not finished" : "nothing to undo"}.`);
    if (!(await takeTurn(tx))) throw new Problem(409, "Another import is still running. Try again when it is done.");
    await tx`
      WITH due AS (UPDATE catalog_import_changes SET due = true WHERE import_id = ${id} RETURNING variants)
      UPDATE catalog_imports SET status = 'running', undone_by = ${by}, error = NULL, kept = '[]', kept_count = 0,
        done = 0, total = (SELECT sum(variants) FROM due)
      WHERE id = ${id}`;
  });
  return getImport(sql, id);
}

async function readPresent(tx: Transaction, importId: number, { products, groups }: Changes): Promise<Present> {
  const ids = products.map(({ id }) => id);
  const oldGroupIds = [...groups.map(({ id }) => id), ...products.flatMap(({ before }) => before?.groupId ?? [])];
  const [{ groupIds, memberIds }] = await tx<[{ groupIds: number[]; memberIds: number[] }]>`
    SELECT group_ids, ARRAY(SELECT id FROM products WHERE group_id = ANY(group_ids)) AS member_ids
    FROM array_cat(${oldGroupIds}::integer[], ARRAY(
      SELECT DISTINCT group_id FROM products WHERE id = ANY(${ids}::integer[]) AND group_id IS NOT NULL
    )) AS group_ids`;
  const describedIds = products.flatMap(({ id, before }) => (before?.description === undefined ? [] : id));
  const productIds = [...ids, ...memberIds];
  await lockProducts(tx, tx`SELECT unnest(${productIds}::integer[])`);
  const state = await readState(tx, productIds, groupIds, describedIds);
  // The products are locked by now, so no order of them can be under way.
  const [{ now, orderedIds, ...unavailable }] = await tx<
    [{ now: Date; orderedIds: number[] } & Present["unavailable"]]
  >`
    SELECT now(),
      ARRAY(
        SELECT DISTINCT product_id FROM order_lines l JOIN orders o ON o.id = l.order_id
        WHERE product_id = ANY(${products.flatMap(({ id, before }) => (before ? [] : id))}::integer[])
          AND o.placed_at >= (SELECT created_at FROM catalog_imports WHERE id = ${importId})
      ) AS ordered_ids,
      ARRAY(SELECT sku FROM products WHERE sku = ANY(${products.flatMap(({ before }) => before?.sku ?? [])}::text[])) AS sku,
      ARRAY(SELECT slug FROM product_groups WHERE slug = ANY(${groups.flatMap(({ before }) => before?.slug ?? [])}::text[])) AS slug,
      ARRAY(
        SELECT unnest(${products.flatMap(({ before }) => before?.categoryId ?? [])}::integer[]) EXCEPT SELECT id FROM categories
      ) AS category_id`;
  return { ...state, now: +now, orderedIds, unavailable };
}

async function applyUndo(tx: Transaction, undo: Undo, { newCategories }: Changes): Promise<void> {
  if (undo.deletedIds.length > 0) await tx`DELETE FROM products WHERE id = ANY(${undo.deletedIds})`;
  await applyBatch(tx, undo.batch);
  // The sale of a price job that has been cancelled since stays ended.
  await tx`
    INSERT INTO sale_prices (job_id, product_id, price, starts_at, ends_at)
    SELECT "jobId", "productId", price, greatest(to_timestamp("startsAt" / 1000), date_trunc('milliseconds', now())), to_timestamp("endsAt" / 1000)
    FROM jsonb_to_recordset(${JSON.stringify(undo.restoredSales)}::text::jsonb)
      AS sale ("jobId" integer, "productId" integer, price bigint, "startsAt" numeric, "endsAt" numeric)
    WHERE to_timestamp("endsAt" / 1000) > now() AND NOT EXISTS (SELECT FROM price_jobs WHERE id = "jobId" AND ends_at <= now())`;
  if (newCategories.length === 0) return;
  await tx`
    DELETE FROM categories c
    USING jsonb_to_recordset(${JSON.stringify(newCategories)}::text::jsonb) AS new (id integer, slug text, name text)
    WHERE (c.id, c.slug, c.name, c.name_vi) = (new.id, new.slug, new.name, '')
      AND NOT EXISTS (SELECT FROM products WHERE category_id = c.id)
      AND NOT EXISTS (SELECT FROM discounts WHERE c.id = ANY(category_ids))`;
}

/** Undoes the last batch that is due, and returns its count of variants. What cannot be undone yet stays on record. */
export async function undoNext(tx: Transaction, id: number, keptCount: number): Promise<number | undefined> {
  const { importId, number, due } = catalogImportChanges;
  const [next] = await orm(tx)
    .select()
    .from(catalogImportChanges)
    .where(and(eq(importId, id), due))
    .orderBy(desc(number))
    .limit(1);
  if (!next) return undefined;
  const changes: Changes = JSON.parse(next.changes);
  const undo = planUndo(changes, await readPresent(tx, id, changes));
  await applyUndo(tx, undo, changes);

  const { rest, kept } = undo;
  // New categories have the first batch. They wait for the other batches' products.
  if ((await orm(tx).$count(catalogImportChanges, eq(importId, id))) > 1) rest.newCategories = changes.newCategories;
  const isNext = and(eq(importId, id), eq(number, next.number));
  const left = { due: false, variants: rest.products.length, changes: JSON.stringify(rest) };
  if (Object.values(rest).flat().length > 0) await orm(tx).update(catalogImportChanges).set(left).where(isNext);
  else await orm(tx).delete(catalogImportChanges).where(isNext);
  const listed = kept.slice(0, Math.max(0, LISTED - keptCount));
  await orm(tx)
    .update(catalogImports)
    .set({ kept: expr`${catalogImports.kept} || ${expr.param(listed)}::jsonb`, keptCount: keptCount + kept.length })
    .where(eq(catalogImports.id, id));
  return next.variants;
}
