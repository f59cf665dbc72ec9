import { expect } from "vitest";
import { eventually } from "../../support/eventually";
import { sql, viaEdge } from "../../support/stack";

export const AISLE = { id: 700, path: "/categories/test-aisle" };

/** A category that only these tests use. Its products' ids start at 700001. */
export async function openAisle(): Promise<void> {
  await sql`INSERT INTO categories VALUES (${AISLE.id}, 'test-aisle', 'Curiosities', 'Đồ hiếm', 1)`;
}

export async function closeAisle(): Promise<void> {
  await sql`DELETE FROM products WHERE category_id = ${AISLE.id}`;
  await sql`DELETE FROM categories WHERE id = ${AISLE.id}`;
  await settled();
}

export async function addProduct(id: number, fields: Record<string, unknown> = {}): Promise<void> {
  const row = { id, sku: `T-${id}`, name: `Thing ${id}`, category_id: AISLE.id, price: 100_000, stock: 5, ...fields };
  await sql`INSERT INTO products ${sql(row)}`;
}

/** Waits until every change so far has reached Redis and the edge. */
export function settled(): Promise<void> {
  return eventually(async () =>
    expect(await sql`SELECT FROM cho_pho_cache.outbox UNION ALL SELECT FROM cho_pho_cache.purge_queue`).toHaveLength(0),
  );
}

/** The products that a page links to, in order. */
export async function idsOn(path: string): Promise<number[]> {
  const response = await viaEdge(path);
  expect(response.status, path).toBe(200);
  const links = (await response.text()).matchAll(/<a [^>]*href="\/products\/(\d+)"/g);
  return [...new Set([...links].map(([, id]) => Number(id)))];
}

export async function isHit(path: string): Promise<boolean> {
  const response = await viaEdge(path);
  await response.arrayBuffer();
  return response.headers.get("cache-status")?.includes("edge; hit") ?? false;
}
