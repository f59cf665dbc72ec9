import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { ARTS } from "@/db/catalog/groups";
import { writeManifest } from "@/db/catalog/manifest";
import { seedIfEmpty } from "@/db/catalog/seed";
import { closeServices, openServices } from "@/lib/origin/open";
import { readSettings } from "@/lib/platform/settings";
import { merchantFeed } from "@/lib/seo/feed";
import { startStores } from "../support/stores";

const stores = await startStores();
const { sql } = stores;
const shop = await openServices(readSettings({ ...stores.env, LOG_LEVEL: "silent" }));
afterAll(() => closeServices(shop).then(stores.stop));

// Drawing the real pictures takes too long, and every test on the running stack uses those.
const picturesDir = join(stores.dir, "pictures");
await mkdir(picturesDir);
for (const art of ARTS) await writeFile(join(picturesDir, art), art);
const pictures = Object.fromEntries(ARTS.map((art) => [art, { small: `/img/${art}`, large: `/img/${art}` }]));
await writeManifest(picturesDir, { recipe: "", pictures });
const seed = () => seedIfEmpty(sql, { size: 3000, picturesDir });

test("a size of 0 seeds nothing, now or later, and leaves only the placeholder picture", async () => {
  expect([await seedIfEmpty(sql, { size: 0, picturesDir }), await seed()]).toEqual([false, false]);
  expect(await sql`SELECT id FROM categories UNION ALL SELECT id FROM pictures`).toEqual([{ id: 0 }]);
  await sql`DELETE FROM catalog_seeded`;
});

test("two origins that start together seed once, and new rows get the next ids", async () => {
  expect((await Promise.all([seed(), seed()])).sort()).toEqual([false, true]);
  const added = await sql`INSERT INTO products (sku, name, category_id, price) VALUES ('X', 'X', 1, 1) RETURNING id`;
  expect(added).toEqual([{ id: 3001 }]);
});

test("a feed that nobody is reading holds no connection, and has not read ahead", async () => {
  const reader = (await merchantFeed(shop.crawl, "en")).getReader();
  await reader.read();
  const open = await sql`
    SELECT FROM pg_stat_activity WHERE query LIKE '%AS read_at%' AND xact_start IS NOT NULL AND pid <> pg_backend_pid()`;
  expect(open).toHaveLength(0);

  await sql`UPDATE products SET price = 123456 WHERE id = 3001`;
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) rest += chunk.value;
  expect(rest).toContain("123456 VND");
});

test("an emptied shop stays empty, and so does its search", async () => {
  await sql`TRUNCATE categories CASCADE`;
  expect(await seed()).toBe(false);
  expect(await sql`SELECT FROM products UNION ALL SELECT FROM product_search`).toHaveLength(0);
});
