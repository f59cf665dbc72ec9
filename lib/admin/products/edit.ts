import { eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { lockProducts } from "@/db/transaction";
import { quote } from "@/lib/platform/http/parse";
import { badField } from "@/lib/platform/http/problem";
import type { Write } from "@/lib/platform/stores";
import { foldSku } from "@/lib/spreadsheets/text";
import { onlyCategoryId } from "../categories/edit";
import { changedFields, conflict } from "../conflict";
import { queueVariantPictures } from "../pictures/queue";
import type { PictureFiles } from "../pictures/resizer";
import { storePicture } from "../pictures/store";
import type { NewProduct, ProductEdit } from "./fields";
import { refuseBadOptions } from "./options";
import { type Product, readProduct } from "./read";
import { readGroup } from "./read-group";

type Columns = Partial<Omit<typeof products.$inferInsert, "id">>;

export function createProduct(write: Write, fields: NewProduct): Promise<Product> {
  return write(async (tx) => readProduct(tx, await insertProduct(tx, fields))).catch(explain);
}

/** Sets only the fields given, and only if each in `was` is still as the editor saw it. */
export function editProduct(write: Write, id: number, { was, ...fields }: ProductEdit): Promise<Product> {
  return write(async (tx) => {
    const product = await lockProduct(tx, id);
    const changed = changedFields(product, was, fields);
    if (changed.length > 0) throw conflict(changed, { product });
    await updateProduct(tx, product, fields);
    if (product.archived && fields.archived === false) refuseBadOptions(await readGroup(tx, id));
    return readProduct(tx, id);
  }).catch(explain);
}

/** Returns the new product's id. */
export async function insertProduct(tx: Transaction, fields: NewProduct & Columns): Promise<number> {
  await reserveSku(tx, fields.sku);
  const categoryId = fields.categoryId ?? (await onlyCategoryId(tx));
  while (true) {
    const [created] = await orm(tx)
      .insert(products)
      .values({ ...fields, categoryId })
      .onConflictDoNothing({ target: products.id })
      .returning({ id: products.id });
    if (created) return created.id;
    await skipTakenIds(tx);
  }
}

export async function updateProduct(
  tx: Transaction,
  { id, sku }: { id: number; sku: string },
  fields: Columns,
): Promise<void> {
  if (fields.sku && foldSku(fields.sku) !== foldSku(sku)) await reserveSku(tx, fields.sku);
  if (Object.keys(fields).length > 0) await orm(tx).update(products).set(fields).where(eq(products.id, id));
}

/**
 * Gives a product a picture under new URLs. The old files stay, since cached pages still name them.
 * `was` is the large picture that the editor saw, if they care.
 */
export function setPicture(write: Write, id: number, files: PictureFiles, was: string): Promise<Product> {
  return write(async (tx) => {
    const product = await lockProduct(tx, id);
    const { large } = await storePicture(tx, `product-${id}`, files);
    if (was && ![was, large].includes(product.picture.large)) throw conflict(["picture"], { product });
    await queueVariantPictures(tx, [{ productId: id, url: large }]);
    return readProduct(tx, id);
  });
}

async function lockProduct(tx: Transaction, id: number): Promise<Product> {
  await lockProducts(tx, tx`SELECT ${id}::integer`);
  return readProduct(tx, id);
}

/**
 * Refuses a SKU that a price file could take for another product's. A unique index cannot do this, because
 * PostgreSQL's idea of case depends on the database's locale, and a shop may hold such a pair already.
 */
async function reserveSku(tx: Transaction, sku: string): Promise<void> {
  const folded = foldSku(sku);
  await tx`SELECT pg_advisory_xact_lock(hashtext(${`sku ${folded}`}))`;
  // The search index holds each SKU in a looser fold, so one lookup there finds every candidate.
  const similar = await tx<{ sku: string }[]>`
    SELECT (SELECT sku FROM products WHERE id = i.id) FROM product_index i WHERE sku = replace(search_fold(${sku}), ' ', '')`;
  const taken = similar.find((other) => foldSku(other.sku) === folded);
  if (taken) throw badField(409, "sku", `another product has the SKU ${quote(taken.sku)}.`);
}

/** Plain SQL can insert ids that the sequence has yet to reach. This moves it past the whole run of them. */
async function skipTakenIds(tx: Transaction): Promise<void> {
  await tx`
    SELECT setval('products_id_seq', (
      SELECT id FROM products p
      WHERE id >= (SELECT currval('products_id_seq')) AND NOT EXISTS (SELECT FROM products WHERE id = p.id + 1::bigint)
      ORDER BY id LIMIT 1
    ))`;
}

/** Words a broken constraint for the admin. */
export function explain(error: Error & { constraint_name?: string }): never {
  if (error.constraint_name === "products_sku_key") throw badField(409, "sku", "another product has this SKU.");
  if (error.constraint_name === "product_groups_slug_key")
    throw badField(409, "slug", "another product has this slug.");
  if (error.constraint_name === "products_category_id_fkey") {
    throw badField(400, "categoryId", "there is no such category.");
  }
  throw error;
}
