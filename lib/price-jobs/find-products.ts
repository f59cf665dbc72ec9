import type { SQL } from "drizzle-orm";
import type { Sql } from "@/db/client";
import { isAnyOf, orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { MAX_ID } from "@/lib/platform/http/parse";
import { slices } from "@/lib/platform/slices";
import { foldSku } from "@/lib/spreadsheets/text";
import type { Named } from "./types";

export interface Priced extends Named {
  price: number;
}

const LOOKUP = 5000;

function selectPriced(sql: Sql, where: SQL): Promise<Priced[]> {
  const { id, sku, name, price } = products;
  return orm(sql).select({ id, sku, name, price }).from(products).where(where);
}

/** The products for each of these SKUs: the exact match, or else all that differ only in case and spacing. */
export async function findBySku(sql: Sql, skus: readonly string[]): Promise<(sku: string) => Priced[]> {
  const exact = new Map<string, Priced>();
  const loose = new Map<string, Priced[]>();
  for await (const slice of slices(skus, LOOKUP)) {
    const storable = slice.filter((sku) => !sku.includes("\0"));
    for (const product of await selectPriced(sql, isAnyOf(products.sku, storable))) {
      exact.set(product.sku, product);
    }
    for (const sku of slice) if (!exact.has(sku)) loose.set(foldSku(sku), []);
  }
  // Folded here, because PostgreSQL's idea of case depends on the database's locale.
  if (loose.size > 0) {
    // Drizzle cannot stream, and would hold every product in memory.
    await sql<Priced[]>`SELECT id, sku, name, price FROM products`.forEach((product) => {
      loose.get(foldSku(product.sku))?.push(product);
    });
  }
  return (sku) => {
    const product = exact.get(sku);
    return product ? [product] : (loose.get(foldSku(sku)) ?? []);
  };
}

export async function findById(sql: Sql, ids: readonly number[]): Promise<Map<number, Priced>> {
  const found = new Map<number, Priced>();
  for await (const slice of slices(ids, LOOKUP)) {
    const possible = slice.filter((id) => id <= MAX_ID);
    for (const product of await selectPriced(sql, isAnyOf(products.id, possible))) {
      found.set(product.id, product);
    }
  }
  return found;
}
