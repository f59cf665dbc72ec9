import { pipeline } from "node:stream/promises";
import { afterAll, beforeEach, expect, test } from "vitest";
import { orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { closeServices, openServices } from "@/lib/origin/open";
import { readSettings } from "@/lib/platform/settings";
import { getPrices } from "@/lib/pricing/prices";
import { eventually } from "../support/eventually";
import { addCategory, startStores } from "../support/stores";

const stores = await startStores();
const { sql } = stores;
const open = () =>
  openServices(
    readSettings({
      ...stores.env,
      LOG_LEVEL: "silent",
    }),
  );
const [a, b] = [await open(), await open()];
afterAll(() => Promise.all([closeServices(a), closeServices(b)]).then(stores.stop));

// An edge that no process drains, so that its purges stay in the queue.
await sql`INSERT INTO cho_pho_cache.edges VALUES ('an edge', now())`;
await addCategory(sql, 1);
await addCategory(sql, 2);
await sql`ALTER TABLE products ADD brand text`;
await a.cache.settle();

const addProducts = (from, to) => sql`
  INSERT INTO products (id, sku, name, category_id, price, stock)
  SELECT n, 'S' || n, 'Thing', 1, 100, 5 FROM generate_series(${from}::int, ${to}::int) n`;
const drained = () =>
  eventually(async () => {
    // A process that has no edge to purge relays only while it is being read.
    a.prices.timelines.fromMemory([1]);
    expect(await sql`SELECT FROM cho_pho_cache.outbox`).toHaveLength(0);
  });
const priceOn = async (shop, id) => (await getPrices(shop.prices, [id])).prices[0]?.price;
const queuedTags = async () =>
  (await sql`SELECT DISTINCT unnest(tags) AS tag FROM cho_pho_cache.purge_queue ORDER BY 1`).map(({ tag }) => tag);

/** Waits until Redis itself serves this price, so that neither a miss nor the one-second rule can hide a lost invalidation. */
const cached = (id, price, shop = b) =>
  eventually(async () => {
    const { prices, source } = await getPrices(shop.prices, [id]);
    expect([prices[0]?.price, source]).toEqual([price, "hit"]);
  });

beforeEach(async () => {
  await sql`DELETE FROM products WHERE id <= 3`;
  await addProducts(1, 3);
  await drained();
  await sql`DELETE FROM cho_pho_cache.purge_queue`;
  for (const id of [1, 2, 3]) await cached(id, 100);
});

test("once write() resolves, no origin sees the old price", async () => {
  for (let price = 101; price < 130; price++) {
    await a.write((tx) => tx`UPDATE products SET price = ${price} WHERE id = 1`);
    expect(await priceOn(b, 1)).toBe(price);
  }
});

test.each([
  ["one unit sold", "UPDATE products SET stock = 4 WHERE id = 1", []],
  ["the last unit sold", "UPDATE products SET stock = 0 WHERE id = 1", ["offers-1", "offers-all"]],
  ["a new price", "UPDATE products SET price = 5 WHERE id = 1", ["offers-1", "offers-all"]],
  ["a new description", "UPDATE products SET description = 'Mới' WHERE id = 1", ["product-1"]],
  ["a value in a column that came after the triggers", "UPDATE products SET brand = 'Mới' WHERE id = 1", ["product-1"]],
  ["no real change", "UPDATE products SET price = price, name = name WHERE id = 1", []],
  [
    "a new category",
    "UPDATE products SET category_id = 2 WHERE id = 1",
    ["assortment", "listings-1", "listings-2", "listings-all", "offers-1", "offers-2", "offers-all", "product-1"],
  ],
])("%s purges only what it must", async (_, statement, tags) => {
  await sql.unsafe(statement);
  await drained();
  expect(await queuedTags()).toEqual(tags);
  expect(await b.prices.timelines.peek([2])).toHaveLength(1);
});

test("a rollback invalidates nothing", async () => {
  const rolledBack = sql.begin(async (tx) => {
    await tx`UPDATE products SET price = 1, name = 'Never' WHERE id = 1`;
    throw new Error("roll back");
  });
  await expect(rolledBack).rejects.toThrow("roll back");
  await a.cache.settle();
  expect(await b.prices.timelines.peek([1])).toHaveLength(1);
  expect(await priceOn(b, 1)).toBe(100);
  expect(await queuedTags()).toEqual([]);
});

test("DELETE, COPY, an upsert, archiving and a new id all invalidate", async () => {
  const gone = async (id) => {
    await drained();
    expect(await priceOn(b, id)).toBeUndefined();
  };
  await sql`DELETE FROM products WHERE id = 1`;
  await gone(1);
  await pipeline(
    ["1\tS1\tThing\t1\t300\n"],
    await sql`COPY products (id, sku, name, category_id, price) FROM STDIN`.writable(),
  );
  await drained();
  expect(await priceOn(b, 1)).toBe(300);

  await sql`INSERT INTO products (id, sku, name, category_id, price) VALUES (1, 'S1', 'T', 1, 1) ON CONFLICT (id) DO UPDATE SET price = 400`;
  await cached(1, 400);
  await sql`UPDATE products SET archived = true WHERE id = 2`;
  await gone(2);
  await sql`UPDATE products SET id = 900000, sku = 'moved' WHERE id = 3`;
  await gone(3);
});

const [{ version }] = await sql`SELECT current_setting('server_version_num')::int AS version`;
test.runIf(version >= 150_000)("MERGE invalidates", async () => {
  await sql`MERGE INTO products USING (SELECT 1 AS id) s ON products.id = s.id WHEN MATCHED THEN UPDATE SET price = 7`;
  await cached(1, 7);
});

test("an update of 48,000 rows reaches every cached price", async () => {
  await addProducts(4, 48_000);
  await drained();
  const everyPrice = async () => {
    const seen = [];
    for (let from = 1; from <= 48_000; from += 1000) {
      seen.push(
        ...(
          await getPrices(
            b.prices,
            Array.from({ length: 1000 }, (_, n) => from + n),
          )
        ).prices,
      );
    }
    return [seen.length, ...new Set(seen.map(({ price }) => price))];
  };
  await eventually(async () => {
    expect(await everyPrice()).toEqual([48_000, 100]);
    expect(await a.cache.redis.dbsize()).toBeGreaterThanOrEqual(48_000);
  }, 90_000);
  await sql`UPDATE products SET price = 150`;
  await drained();
  expect(await everyPrice()).toEqual([48_000, 150]);
});

test("TRUNCATE invalidates every price and purges every page", async () => {
  await sql`TRUNCATE products CASCADE`;
  await cached(1, undefined);
  await drained();
  expect(await queuedTags()).toEqual(["*"]);
});

test("with no notification, the poll finds the change", async () => {
  await sql`UPDATE products SET stock = 4 WHERE id = 1`;
  await eventually(async () => expect((await getPrices(b.prices, [1])).prices[0].stock).toBe(4));
});

test("dates survive both database clients", async () => {
  const moment = new Date("2027-01-02T17:00:00.123Z");
  expect((await a.sql`SELECT ${moment}::timestamptz AS moment`)[0].moment).toEqual(moment);
  await a.sql`UPDATE products SET created_at = ${moment} WHERE id = 1`;
  const [first] = await orm(a.sql).select().from(products).orderBy(products.id).limit(1);
  expect(first.createdAt).toEqual(moment);
});
