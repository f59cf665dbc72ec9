import type { Queryable, Sql } from "@/db/client";

/** The sample shop's lantern, product 1, before and after the 10% cut of its tour. The lessons use the same. */
export const OLD_PRICE = 120_000;
export const NEW_PRICE = 108_000;
export const CATEGORIES = 40;

/** One query that a cache sent on to PostgreSQL, as PostgreSQL recorded it. */
export interface Load {
  label: string;
  kind: "price" | "listing";
  keys: number;
  startedAt: Date;
}

/** Adds the lab's one table to the shop's schema. Every load calls `count_load`, so the database does the counting. */
export async function addLoadCounter(sql: Sql): Promise<void> {
  await sql`
    CREATE UNLOGGED TABLE loads (label text, kind text, keys integer, started_at timestamptz DEFAULT now());

    CREATE FUNCTION count_load(label text, kind text, keys integer, ms integer) RETURNS boolean LANGUAGE plpgsql AS $$
    BEGIN
      PERFORM pg_sleep(ms / 1000.0), pg_advisory_xact_lock_shared(1);
      INSERT INTO loads VALUES (label, kind, keys);
      RETURN true;
    END $$`.simple();
}

/** The loads since the last call. */
export function takeLoads(sql: Sql): Promise<Load[]> {
  return sql<Load[]>`DELETE FROM loads RETURNING *`;
}

export function labelled(loads: Load[], label: string): Load[] {
  return loads.filter((load) => load.label === label);
}

/** Products 1 to `size`, all at the old price. */
export async function seed(sql: Sql, size: number): Promise<void> {
  await sql`INSERT INTO assets (path, content_type, body) VALUES ('/img/none', 'image/webp', '')`;
  await sql`INSERT INTO pictures (id, small, large) VALUES (1, '/img/none', '/img/none')`;
  await sql`
    INSERT INTO categories (id, slug, name, name_vi, picture_id)
    SELECT n, 'aisle-' || n, 'Aisle ' || n, 'Quầy ' || n, 1 FROM generate_series(1, ${CATEGORIES}::int) AS n`;
  await sql`
    INSERT INTO products (id, sku, name, category_id, price, stock)
    SELECT n, 'LAB-' || n, 'Product ' || n, (n - 1) % ${CATEGORIES}::int + 1, ${OLD_PRICE}, 10
    FROM generate_series(1, ${size}::int) AS n`;
  await sql`ANALYZE products`;
}

/** Of one product, or of all. */
export async function setPrice(sql: Queryable, id: number | "all", price: number): Promise<void> {
  await sql`UPDATE products SET price = ${price} WHERE ${id === "all" ? sql`true` : sql`id = ${id}`}`;
}
