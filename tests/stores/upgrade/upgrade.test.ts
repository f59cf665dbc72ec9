import { checkTriggers } from "@cho-pho/cache/postgres";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect, type Sql } from "@/db/client";
import { CACHE_CONFIG } from "@/lib/cached";
import { updateSchema } from "@/lib/origin/schema";
import { dump, FORMATS, loadDump } from "../../support/dumps";
import { startStores } from "../../support/stores";

// The dumps are of shops that the old commits filled. tests/deploy/upgrade.release.test.ts makes them.

const fresh = await startStores();
afterAll(fresh.stop);

/** These hold nothing that a user made. */
const DERIVED = ["outbox", "purge_queue", "cache_epoch", "product_search", "product_index", "search_words"];

describe.each(FORMATS)("a database of format $format", ({ format }) => {
  const url = fresh.postgres.url.replace(/[^/]*$/, `format_${format}`);
  const before = new Map<string, object[]>();
  let sql: Sql;

  const rowsOf = async (table: string) =>
    (await sql`SELECT to_jsonb(t) AS row FROM ${sql(table)} t`).map(({ row }) => row);

  beforeAll(async () => {
    await fresh.sql.unsafe(`CREATE DATABASE format_${format}`);
    loadDump(url, format);
    sql = connect(url, { prepare: false });
    const tables =
      await sql`SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> ALL(${DERIVED})`;
    for (const { tablename } of tables) before.set(tablename, await rowsOf(tablename));
    if (format === 2) await sql`INSERT INTO cho_pho_cache.purge_queue (edge, tags) VALUES ('edge', '{owed}')`;
    await updateSchema(url);
  });
  afterAll(() => sql?.end());

  test("keeps every value of every row", async () => {
    const filled = ["orders", "users", "price_jobs", ...(format === 2 ? ["card_payments", "refunds", "mail"] : [])];
    for (const table of filled) expect(before.get(table), table).not.toHaveLength(0);
    for (const [table, rows] of before) {
      expect(await rowsOf(table), table).toEqual(
        expect.arrayContaining(rows.map((row) => expect.objectContaining(row))),
      );
    }
  });

  test("ends with the schema of a new one, and a second start changes nothing", async () => {
    // A restore regroups ORs, and the library names its trigger functions after oids.
    const schemaOf = (database: string) =>
      dump(database, "--schema-only", "--schema=public").replace(/cho_pho_cache\.\w+|[()]/g, "");
    expect(schemaOf(url)).toBe(schemaOf(fresh.postgres.url));
    expect(await updateSchema(url)).toEqual([]);
  });

  test("has the search index that its products would get today", async () => {
    const index = () => sql`SELECT * FROM product_index ORDER BY id`;
    const upgraded = [...(await index())];
    await sql`SELECT index_products(ARRAY(SELECT id FROM products))`;
    expect(upgraded).toEqual([...(await index())]);
  });

  test("has triggers that announce a new price", async () => {
    expect(await checkTriggers(url, CACHE_CONFIG)).toBeNull();
    await sql`DELETE FROM cho_pho_cache.outbox`;
    await sql`UPDATE products SET price = price + 1 WHERE id = 41`;
    expect((await sql`SELECT unnest(tags) AS tag FROM cho_pho_cache.outbox`).map(({ tag }) => tag)).toContain(
      "price-41",
    );
  });

  if (format === 1) return;

  test("still owes the edges its purges", async () => {
    expect(await sql`SELECT FROM cho_pho_cache.purge_queue WHERE tags = '{owed}'`).toHaveLength(1);
  });

  test("knows what its refunds restocked, replaced and announced", async () => {
    const [{ id }] = await sql<[{ id: number }]>`SELECT id FROM products WHERE sku = 'TOTE-Red'`;
    expect([
      ...(await sql`SELECT status, restock, replaced, announced FROM refunds ORDER BY created_at`),
    ]).toMatchObject([
      { status: "succeeded", restock: { [id]: 1 }, replaced: false, announced: true },
      { status: "failed", replaced: true },
      { status: "succeeded", replaced: false, announced: true },
      { status: "pending", replaced: false, announced: false },
    ]);
  });

  test("gives queued mail its own tracking number, order lines their English name, and the shop its time zone", async () => {
    expect((await sql`SELECT note FROM mail WHERE kind = 'shipped' ORDER BY id`.values()).flat()).toEqual([
      "FIRST-1",
      "SECOND-2",
    ]);
    expect((await sql`SELECT DISTINCT name_en FROM order_lines WHERE sku = 'TOTE-Red'`.values()).flat()).toEqual([
      "Canvas tote",
    ]);
    expect((await sql`SELECT time_zone FROM shop_settings`.values()).flat()).toEqual(["Asia/Ho_Chi_Minh"]);
  });
});
