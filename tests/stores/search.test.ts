import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { AISLES } from "@/db/catalog/aisles";
import { sampleProduct } from "@/db/catalog/products";
import { parseListingQuery } from "@/lib/catalog/listing-query";
import { selectSlice } from "@/lib/catalog/listing-sql";
import { createSearcher } from "@/lib/catalog/search/search";
import { choose } from "@/lib/price-jobs/select";
import { addCategory, startStores } from "../support/stores";

const stores = await startStores();
const { sql } = stores;

// One of each of the sample goods, and then each again with an option and a stall in its name.
for (const [index, { name }] of AISLES.entries()) {
  await addCategory(sql, index + 1);
  await sql`UPDATE categories SET name = ${name.en}, name_vi = ${name.vi} WHERE id = ${index + 1}`;
}
const products = Array.from({ length: 480 }, (_, index) => {
  const { id, sku, name, description, categoryId, price, stock } = sampleProduct(index + 1);
  return { id, sku, name, description, category_id: categoryId, price, stock };
});
await sql`INSERT INTO products ${sql(products)}`;
const { search, suggest } = createSearcher(sql);
afterAll(stores.stop);

const listing = (query) => parseListingQuery(new URLSearchParams(query));
const ask = (q, query = "") => search(q, listing(query));
const names = async (q, query = "") => (await ask(q, query)).cards.map(({ name }) => name);
const repriced = async (q) =>
  (await sql`SELECT name FROM products p WHERE ${(await choose(sql, { search: q })).where}`).map(({ name }) => name);

test.each(["tủ lạnh", "tu lanh", "dog", "cats", "fork", "bread", "thuốc", "máy giặt", "xe may"])(
  "%s, which the shop does not sell, is not corrected into something else",
  async (q) => expect(await ask(q)).toMatchObject({ total: 0, substitute: null }),
);

test.each([
  ["dne long", "corrected", "den long", "Đèn lồng"],
  ["denlong", "corrected", "den long", "Đèn lồng"],
  ["đèn lnog", "corrected", "đèn long", "Đèn lồng"],
  ["đén lỏng", "corrected", "den long", "Đèn lồng"],
  ["cofee", "corrected", "coffee", "Cà phê"],
  ["lantren silk", "corrected", "lantern silk", "Đèn lồng"],
  ["ceramcs", "corrected", "ceramics", "Ấm trà"],
  ["choco", "unfinished", "choco", "Sô cô la"],
])("%s says that it was taken as %s %s", async (typed, kind, q, first) => {
  const { substitute, cards } = await ask(typed);
  expect(substitute).toEqual({ kind, q });
  expect(cards[0]?.name).toContain(first);
});

test.each([
  ["dừa", /dừa/i, 6],
  ["cá", /cá( |$)/i, 7],
  ["ca phê", /^Cà phê/, 2],
  ["hoà lộc", /Hòa Lộc/, 2],
  ["coffee", /^Cà phê/, 2],
  ["cà phê", /^Cà phê/, 2],
  ["hats", /^(Nón|Mũ)/, 12],
  ["toys", /^(Diều|Gấu|Con quay|Búp bê|Tàu hỏa|Bóng bay)/, 12],
  ["spices", /^(Ớt|Tỏi|Gừng|Muối|Húng|Hành)/, 12],
  ["ceramic bowl", /^Bát sứ/, 2],
  ["boxes", /^Hộp quà/, 2],
  ["gifts boxes", /^Hộp quà/, 2],
  ["knives", /^Dao/, 2],
  ["strawberry", /dâu/i, 4],
  ["strawberries cakes", /^Bánh kem dâu/, 2],
])("%s finds just what it means, in any order", async (q, pattern, least) => {
  for (const query of ["", "sort=price-asc"]) {
    const { cards, substitute } = await ask(q, query);
    expect(substitute).toBeNull();
    expect(cards.length).toBeGreaterThanOrEqual(least);
    for (const { name } of cards) expect(name).toMatch(pattern);
  }
});

test("a category's own goods come before others that mention it", async () => {
  expect((await names("fruit"))[0]).toBe("Xoài cát Hòa Lộc");
  expect((await names("trái cây"))[0]).toBe("Xoài cát Hòa Lộc");
});

test("suggestions follow the accents typed so far", async () => {
  const suggested = async (q) => (await suggest(q)).map(({ name }) => name.split(" ")[0]);
  expect((await suggested("dừ"))[0]).toBe("Dừa");
  expect(new Set(await suggested("dư"))).toEqual(new Set(["Dưa"]));
});

test("a name that was written without accents is found with them, last", async () => {
  await sql`INSERT INTO products (id, sku, name, category_id, price) VALUES (1000, 'X', 'Den long', 1, 1)`;
  expect((await names("đèn lồng")).slice(1)).toEqual([expect.stringContaining("Đèn lồng"), "Den long"]);
});

test("a price job takes the accents that were typed, and any if none were", async () => {
  const fish = await repriced("cá");
  expect(fish).toContain("Cá thu Phú Quốc");
  for (const name of fish) expect(name).toMatch(/cá( |$)/i);
  expect(await repriced("CÁ".normalize("NFD"))).toEqual(fish);
  expect(await repriced("hoà lộc")).toContain("Xoài cát Hòa Lộc");
  expect(await repriced("ca")).toEqual(expect.arrayContaining([...fish, "Cà phê Buôn Ma Thuột"]));
});

test("after any plain SQL, listings agree with the products and the pricing rule", async () => {
  const id = fc.integer({ min: 1, max: 4 }).map((n) => n * 40);
  const amount = fc.integer({ min: 1, max: 4 }).map((n) => n * 20_000);
  const day = fc.integer({ min: -2, max: 1 });
  const change = fc.oneof(
    fc.tuple(id, amount).map(([id, price]) => `UPDATE products SET price = ${price} WHERE id <= ${id}`),
    fc.tuple(id, fc.nat(1)).map(([id, stock]) => `UPDATE products SET stock = ${stock} WHERE id = ${id}`),
    id.map((id) => `UPDATE products SET archived = NOT archived, price = price + 1 WHERE id = ${id}`),
    id.map((id) => `UPDATE products SET category_id = 79 - category_id WHERE id = ${id}`),
    id.map((id) => `UPDATE products SET created_at = clock_timestamp() WHERE id = ${id}`),
    id.map((id) => `DELETE FROM sale_prices WHERE product_id = ${id}`),
    fc.tuple(id, amount, day).map(
      ([id, price, day]) => `
        INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
        VALUES (${id}, ${price}, current_date + ${day}, current_date + ${day + 2})`,
    ),
  );
  const views = {
    "sort=price-asc": "ORDER BY offer.price, id",
    "sort=price-desc&stock=1": "AND stock > 0 ORDER BY offer.price DESC, id",
    "sale=1": "AND offer.price < p.price ORDER BY id",
    "band=under-50k&sort=newest": "AND offer.price < 50000 ORDER BY created_at DESC, id DESC",
  };
  // Nothing is put back, so each run adds one change to those before it.
  const property = fc.asyncProperty(change, fc.boolean(), async (statement, isWhole) => {
    await sql.unsafe(statement);
    const source = { where: sql`s.category_id = 40`, rank: sql`s.id`, findsWholeGroup: sql`${isWhole}::boolean` };
    for (const [query, rest] of Object.entries(views)) {
      const { ids } = await selectSlice(sql, source, listing(query), { offset: 0, limit: 99 });
      const expected = await sql.unsafe(`
        SELECT id FROM products p, price_at(p.id, p.price, now()) offer WHERE category_id = 40 AND NOT archived ${rest}`);
      expect(ids, query).toEqual(expected.map(({ id }) => id));
    }
  });
  await fc.assert(property, { seed: 11, endOnFailure: true, numRuns: 100 });
});

test("a sale of one unit writes nothing for listings, and a new price writes to no index", async () => {
  const version = () => sql`SELECT xmin::text FROM product_index WHERE id = 1`;
  const before = await version();
  await sql`UPDATE products SET stock = stock - 1, name = name WHERE id = 1`;
  expect(await version()).toEqual(before);

  await sql`VACUUM FULL product_index`;
  const added = await sql.begin(async (tx) => {
    const counts = async () =>
      (await tx`SELECT n_tup_hot_upd FROM pg_stat_xact_user_tables WHERE relname = 'product_index'`)[0];
    const start = await counts();
    await tx`UPDATE products SET price = price + 1 WHERE id <= 480`;
    return (await counts())?.nTupHotUpd - start?.nTupHotUpd;
  });
  expect(added).toBe(480);
});
