import type { Sql } from "@/db/client";
import { tags } from "@/lib/catalog/tags";
import { CATEGORIES } from "../rig/database";

/** One kind of thing to cache, and how to get it from PostgreSQL. */
export interface Source<Value> {
  /** Its loads are counted under this, and outside the shop's own cache its keys begin with it. */
  label: string;
  ttlMs: number;
  key(id: number): string;
  load(ids: number[]): Promise<Map<number, Value>>;
  batchSize: number;
  concurrency: number;
}

export interface Reader<Value> {
  read(ids: number[]): Promise<(Value | null)[]>;
  /** Only the library's cache has this. */
  peek?(ids: number[]): Promise<(Value | null)[] | undefined>;
  /** Only a cache inside the process has this. */
  forget?(id: number): void;
}

export function labelledKey({ label, key }: Source<unknown>, id: number): string {
  return `${label}:${key(id)}`;
}

/** Cheap, and loaded many at a time. */
export function priceSource(sql: Sql, label: string, ttlMs: number): Source<number> {
  async function load(ids: number[]): Promise<Map<number, number>> {
    const rows = await sql<{ id: number; price: number }[]>`
      SELECT p.id, offer.price FROM products p, price_at(p.id, p.price, now()) AS offer
      WHERE p.id = ANY(${ids}) AND (SELECT count_load(${label}, 'price', ${ids.length}, 0))`;
    return new Map(rows.map(({ id, price }) => [id, price]));
  }
  return { label, ttlMs, key: tags.price, load, batchSize: 500, concurrency: sql.options.max };
}

/** Costly: the query holds its connection for `loadMs`. Like the shop's listings, it holds no price. */
export function listingSource(sql: Sql, label: string, ttlMs: number, loadMs: number): Source<number[]> {
  async function loadOne(id: number): Promise<[number, number[]]> {
    const rows = await sql<{ id: number }[]>`
      SELECT id FROM products
      WHERE category_id = ${((id - 1) % CATEGORIES) + 1} AND NOT archived
        AND (SELECT count_load(${label}, 'listing', 1, ${loadMs}))
      ORDER BY id LIMIT 24`;
    return [id, rows.map((row) => row.id)];
  }
  const load = async (ids: number[]): Promise<Map<number, number[]>> => new Map(await Promise.all(ids.map(loadOne)));
  return { label, ttlMs, key: tags.listings, load, batchSize: 1, concurrency: sql.options.max };
}
