import type { Transaction } from "@/db/client";
import { orm } from "@/db/orm";
import { categories } from "@/db/schema/catalog";
import { lockProducts } from "@/db/transaction";
import { queueGalleries, queueVariantPictures } from "@/lib/admin/pictures/queue";
import { addSales, endSales } from "@/lib/price-jobs/sales";
import type { Batch } from "./types";

/** Writes a batch in a few set-based statements. An update sets only what the plan found changed, so a sale made since keeps its stock. */
export async function applyBatch(tx: Transaction, batch: Batch): Promise<void> {
  const json = (rows: object[]) => tx`${JSON.stringify(rows)}::text::jsonb`;
  const ids = batch.products.map(({ id }) => id);
  await lockProducts(
    tx,
    tx`SELECT unnest(${ids}::integer[]) UNION SELECT id FROM products WHERE group_id = ANY(${batch.hiddenGroupIds}::integer[])`,
  );

  if (batch.newCategories.length > 0) await orm(tx).insert(categories).values(batch.newCategories);
  if (batch.groups.length > 0) {
    await tx`
      UPDATE product_groups g
      SET name = coalesce(new.name, g.name), slug = coalesce(new.slug, g.slug), option_names = coalesce(new."optionNames", g.option_names)
      FROM jsonb_to_recordset(${json(batch.groups)}) AS new (id integer, slug text, name text, "optionNames" text[])
      WHERE g.id = new.id`;
  }
  if (batch.newGroups.length > 0) {
    await tx`
      INSERT INTO product_groups (id, slug, name, name_en, option_names)
      SELECT id, slug, name, coalesce("nameEn", ''), "optionNames"
      FROM jsonb_to_recordset(${json(batch.newGroups)}) AS new (id integer, slug text, name text, "nameEn" text, "optionNames" text[])`;
  }
  if (batch.hiddenGroupIds.length > 0) {
    await tx`UPDATE products SET archived_alone = archived WHERE group_id = ANY(${batch.hiddenGroupIds}) AND archived_alone <> archived`;
  }
  if (ids.length > 0) {
    // A patch names its columns as the code does, and null is a value that it can set.
    const patches = batch.products.map(({ categoryId, groupId, ...rest }) => ({
      ...rest,
      category_id: categoryId,
      group_id: groupId,
    }));
    await tx`
      UPDATE products p SET (sku, name, description, category_id, price, stock, archived, group_id, options, position) = (
        SELECT sku, name, description, category_id, price, stock, archived, group_id, options, position
        FROM jsonb_populate_record(p, patch)
      )
      FROM jsonb_array_elements(${json(patches)}) AS patch
      WHERE p.id = (patch ->> 'id')::integer`;
  }
  if (batch.newProducts.length > 0) {
    await tx`
      INSERT INTO products (id, sku, name, description, category_id, price, stock, archived, group_id, options, position)
      SELECT * FROM jsonb_to_recordset(${json(batch.newProducts)}) AS new (
        id integer, sku text, name text, description text, "categoryId" integer, price bigint, stock integer,
        archived boolean, "groupId" integer, options text[], position integer
      )`;
  }
  if (batch.vacatedGroupIds.length > 0) {
    await tx`DELETE FROM product_groups g WHERE id = ANY(${batch.vacatedGroupIds}) AND NOT EXISTS (SELECT FROM products WHERE group_id = g.id)`;
  }
  if (batch.endedSaleIds.length > 0) await endSales(tx, batch.endedSaleIds);
  await addSales(tx, null, batch.sales);
  if (batch.galleries.length > 0) await queueGalleries(tx, batch.galleries);
  if (batch.variantPictures.length > 0) await queueVariantPictures(tx, batch.variantPictures);
}
