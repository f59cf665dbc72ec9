import { eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { lockProducts } from "@/db/transaction";
import { quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { Write } from "@/lib/platform/stores";
import { foldSku } from "../price-files/text";
import type { NewProduct, ProductEdit, ProductFields } from "./fields";
import { type Product, readProduct } from "./read";

export function createProduct(write: Write, fields: NewProduct): Promise<Product> {
  return write(async (tx) => {
    await reserveSku(tx, fields.sku);
    while (true) {
      const [created] = await orm(tx)
        .insert(products)
        .values(fields)
        .onConflictDoNothing({ target: products.id })
        .returning({ id: products.id });
      if (created) return readProduct(tx, created.id);
      await skipTakenIds(tx);
    }
  }).catch(explain);
}

/** Sets only the fields given, and only if each in `was` is still as the editor saw it. */
export function editProduct(write: Write, id: number, { was, ...fields }: ProductEdit): Promise<Product> {
  return write(async (tx) => {
    const product = await lockProduct(tx, id);
    // A field that has meanwhile become what the editor wants is no conflict, so a repeated request succeeds.
    const changed = (Object.keys(was) as (keyof ProductFields)[]).filter(
      (name) => product[name] !== was[name] && product[name] !== fields[name],
    );
    if (changed.length > 0) throw conflict(product, changed);
    if (fields.sku && foldSku(fields.sku) !== foldSku(product.sku)) await reserveSku(tx, fields.sku);
    if (Object.keys(fields).length > 0) await orm(tx).update(products).set(fields).where(eq(products.id, id));
    return readProduct(tx, id);
  }).catch(explain);
}

export async function lockProduct(tx: Transaction, id: number): Promise<Product> {
  await lockProducts(tx, tx`SELECT ${id}::integer`);
  return readProduct(tx, id);
}

export function conflict(product: Product, changed: string[]): Problem {
  const detail = `Nothing was saved, because this has changed since it was read: ${changed.join(", ")}.`;
  return new Problem(409, detail, { changed, product });
}

/**
 * Refuses a SKU that a price file could take for another product's. A unique index cannot do this, because
 * PostgreSQL's idea of case depends on the database's locale, and a shop may hold such a pair already.
 */
async function reserveSku(tx: Transaction, sku: string): Promise<void> {
  const folded = foldSku(sku);
  await tx`SELECT pg_advisory_xact_lock(hashtext(${`sku ${folded}`}))`;
  const similar = await orm(tx)
    .select({ sku: products.sku })
    .from(products)
    .where(expr`${products.id} IN (SELECT find_products(${sku}))`);
  const taken = similar.find((other) => foldSku(other.sku) === folded);
  if (taken) throw new Problem(409, `sku: another product has the SKU ${quote(taken.sku)}.`);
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

function explain(error: Error & { constraint_name?: string }): never {
  if (error.constraint_name === "products_sku_key") throw new Problem(409, "sku: another product has this SKU.");
  if (error.constraint_name === "products_category_id_fkey") {
    throw new Problem(400, "categoryId: there is no such category.");
  }
  throw error;
}
