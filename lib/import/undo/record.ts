import { isDeepStrictEqual } from "node:util";
import type { Transaction } from "@/db/client";
import { lockProducts } from "@/db/transaction";
import type { Gallery } from "@/lib/admin/pictures/queue";
import { galleryJson, variantPictureUrl } from "@/lib/admin/pictures/urls";
import { applyBatch } from "../apply";
import type { Batch, GroupRow, ProductRow } from "../types";

/** Times are milliseconds. */
export type Sale = { id: number; price: number; startsAt: number; endsAt: number; jobId: number | null };

export interface ProductState extends Omit<ProductRow, "archivedAlone"> {
  picture: string | null;
  /** Those that have not ended. */
  sales: Sale[];
  /** A checksum. No import writes them, but an undo must not delete a product that has been given some. */
  translations: string;
}

export type GroupState = Required<GroupRow> & { gallery: Gallery["pictures"] };

export interface State {
  products: Map<number, ProductState>;
  groups: Map<number | null, GroupState>;
}

/** The values that differ. A row that was created has no `before`, one that was deleted no `after`, and the other is whole. */
export type Change<Row> = { id: number; before?: Partial<Row>; after?: Partial<Row> };

/** What one batch changed. */
export interface Changes {
  products: Change<ProductState>[];
  groups: Change<GroupState>[];
  newCategories: Batch["newCategories"];
}

/** Descriptions can be long, so all but those of `describedIds` come as checksums. The caller locks the products. */
export async function readState(
  tx: Transaction,
  productIds: number[],
  groupIds: number[],
  describedIds: number[],
): Promise<State> {
  const products = await tx<ProductState[]>`
    SELECT id, sku, name, category_id, price, stock, archived, group_id, options, position,
      CASE WHEN id = ANY(${describedIds}::integer[]) THEN description ELSE md5(description) END AS description,
      left(md5(name_en || description_vi), 8) AS translations, ${variantPictureUrl(tx)} AS picture,
      (
        SELECT coalesce(json_agg(json_build_object(
          'id', s.id, 'price', s.price, 'jobId', job_id,
          'startsAt', round(extract(epoch FROM starts_at) * 1000), 'endsAt', round(extract(epoch FROM ends_at) * 1000)
        ) ORDER BY s.price, ends_at, s.id), '[]')
        FROM sale_prices s WHERE product_id = p.id AND ends_at > now()
      ) AS sales
    FROM products p WHERE id = ANY(${productIds}::integer[])`;
  const groups = await tx<GroupState[]>`
    SELECT id, slug, name, name_en, option_names, ${galleryJson(tx, tx`g.id`)} AS gallery
    FROM product_groups g WHERE id = ANY(${groupIds}::integer[]) ORDER BY id FOR NO KEY UPDATE OF g`;
  return {
    products: new Map(products.map((row) => [row.id, row])),
    groups: new Map(groups.map((row) => [row.id, row])),
  };
}

export function pick<Row>(row: Partial<Row>, fields: (keyof Row)[]): Partial<Row> {
  return Object.fromEntries(fields.map((field) => [field, row[field]])) as Partial<Row>;
}

function changesOf<Row extends object>(ids: number[], old: Map<unknown, Row>, now: Map<unknown, Row>): Change<Row>[] {
  return [...new Set(ids)].flatMap((id): Change<Row> | [] => {
    const [before, after] = [old.get(id), now.get(id)];
    if (!before || !after) return before || after ? { id, before, after } : [];
    const fields = (Object.keys(after) as (keyof Row)[]).filter((key) => !isDeepStrictEqual(before[key], after[key]));
    return fields.length > 0 ? { id, before: pick(before, fields), after: pick(after, fields) } : [];
  });
}

/** Applies a batch, and says what that changed. It looks at the rows, since the shop may have moved on from the plan. */
export async function applyAndRecord(tx: Transaction, batch: Batch): Promise<Changes> {
  const idsOf = (rows: { id: number }[]): number[] => rows.map(({ id }) => id);
  const onSale = await tx<{ id: number }[]>`
    SELECT product_id AS id FROM sale_prices WHERE id = ANY(${batch.endedSaleIds}::bigint[])`;
  const productIds = [
    ...idsOf([...batch.products, ...batch.newProducts, ...batch.sales, ...onSale]),
    ...batch.variantPictures.map(({ productId }) => productId),
  ];
  const groupIds = [
    ...idsOf([...batch.groups, ...batch.newGroups]),
    ...batch.galleries.map(({ groupId }) => groupId),
    ...batch.vacatedGroupIds,
  ];
  const describedIds = idsOf(batch.products.filter((patch) => "description" in patch));
  await lockProducts(tx, tx`SELECT unnest(${productIds}::integer[])`);
  const before = await readState(tx, productIds, groupIds, describedIds);
  await applyBatch(tx, batch);
  const after = await readState(tx, productIds, groupIds, describedIds);
  return {
    products: changesOf(productIds, before.products, after.products),
    groups: changesOf(groupIds, before.groups, after.groups),
    newCategories: batch.newCategories,
  };
}
