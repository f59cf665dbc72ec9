import fc from "fast-check";
import { afterAll, beforeEach, expect, test } from "vitest";
import { isContradicted } from "@/components/storefront/listing-claims";
import { priceBands } from "@/lib/catalog/bands";
import { parseListingQuery } from "@/lib/catalog/listing-query";
import { selectSlice } from "@/lib/catalog/listing-sql";
import { loadHome } from "@/lib/catalog/pages/home";
import { loadCategory, loadSale, loadSearch } from "@/lib/catalog/pages/listings";
import { loadProduct } from "@/lib/catalog/pages/product";
import { closeServices, openServices } from "@/lib/origin/open";
import { readSettings } from "@/lib/platform/settings";
import { getGroupPrices, getPrices } from "@/lib/pricing/prices";
import { eventually } from "../support/eventually";
import { addCategory, startStores } from "../support/stores";

const stores = await startStores();
const { sql } = stores;
const shop = await openServices(readSettings({ ...stores.env, LOG_LEVEL: "silent" }));
afterAll(() => closeServices(shop).then(stores.stop));
for (const id of [1, 2, 3]) await addCategory(sql, id);

const change = (statement: string) => shop.write((tx) => tx.unsafe(statement));
const request = (query = "", param = "") => ({ locale: "en" as const, param, query: new URLSearchParams(query) });
const found = async (q: string) => (await loadSearch(shop.catalog, request(`q=${q}`))).view.listing;
const slugsFound = async (q: string) => (await found(q)).cards.map(({ slug }) => slug);
const inCategory = async (query = "") => (await loadCategory(shop.catalog, request(query, "c1"))).view.listing.cards;
const UNFILTERED = { categoryId: null, band: null, sale: false, stock: false };

// Products 1 to 9 are three groups of three, 10 has a slug of its own, and 11 and 12 have no group.
beforeEach(async () => {
  await change(`
    DELETE FROM products; DELETE FROM product_groups;
    INSERT INTO product_groups VALUES (1, 'tee', 'Áo thun', 'Crewneck', '{Colour}'), (2, 'cap', 'Mũ', '', '{Colour}'),
      (3, 'bag', 'Túi', '', '{Colour}'), (4, 'mug', 'Unused', '', '{}');
    INSERT INTO products (id, sku, name, category_id, price, stock, group_id, options, created_at)
    SELECT n, 'SKU-' || n, 'Cốc ' || n, 1, 20000 * (1 + n % 4), 1, CASE WHEN n <= 10 THEN (n + 2) / 3 END,
      ARRAY[(ARRAY['crimson', 'teal', 'ochre'])[1 + n % 3]], to_timestamp(n * 5 % 7)
    FROM generate_series(1, 12) n`);
});

test("after any plain SQL, every listing has one card a group, in the order and at the price that its card shows", async () => {
  const id = fc.integer({ min: 1, max: 12 });
  const group = fc.integer({ min: 1, max: 3 });
  const amount = fc.integer({ min: 1, max: 8 }).map((n) => n * 10_000);
  const set = (column: string, value: fc.Arbitrary<unknown>, which = id) =>
    fc.tuple(which, value).map(([id, to]) => `UPDATE products SET ${column} = ${to} WHERE id = ${id}`);
  const statement = fc.oneof(
    set("price", amount),
    set("stock", fc.constantFrom(0, 0, 3, null)),
    set("archived", fc.boolean()),
    set("category_id", fc.constantFrom(1, 2)),
    set("group_id", fc.option(group), fc.constantFrom(1, 2, 4, 5, 7, 11)),
    fc
      .tuple(group, fc.constantFrom("A", "D", "Z"))
      .map(([id, to]) => `UPDATE product_groups SET name = '${to}' WHERE id = ${id}`),
    group.map((id) => `UPDATE product_groups SET option_names = '{Colour,Size}' WHERE id = ${id}`),
    id.map((id) => `DELETE FROM sale_prices WHERE product_id = ${id}`),
    fc
      .tuple(id, amount)
      .map(
        ([id, to]) =>
          `INSERT INTO sale_prices VALUES (DEFAULT, ${id}, ${to}, now() - interval '1 h', now() + interval '1 h')`,
      ),
  );
  const places = [
    [loadCategory, "", "category_id = 1", 1],
    [loadSale, "", "offer.price < p.price", null],
    [loadSearch, "q=teal&", "key IN (SELECT key FROM keyed WHERE 'teal' = ANY(options))", null],
    [loadSearch, "q=crewneck&", "key = 'g1'", null],
  ] as const;
  const lowest = "coalesce(min(offer.price) FILTER (WHERE stock IS DISTINCT FROM 0), min(offer.price))";
  const views = [
    ["sort=name", "true", `min(search_fold(title) || ' ' COLLATE "C")`],
    ["sort=price-asc", "true", lowest],
    ["sort=price-desc&stock=1", "stock IS DISTINCT FROM 0", "-min(offer.price)"],
    [
      "sort=price-asc&band=50k-200k&sale=1&stock=1",
      "offer.price >= 50000 AND offer.price < p.price AND stock IS DISTINCT FROM 0",
      "min(offer.price)",
    ],
  ] as const;

  async function check(
    [load, q, scope, categoryId]: (typeof places)[number],
    [query, fits, order]: (typeof views)[number],
  ) {
    const expected = await sql.unsafe(`
      WITH keyed AS (
        SELECT p.*, coalesce('g' || g.id, p.id::text) AS key, coalesce(nullif(g.name_en, ''), g.name, p.name) AS title
        FROM products p LEFT JOIN product_groups g ON g.id = group_id AND option_names <> '{}' WHERE NOT archived
      )
      SELECT key, ${lowest} AS price, ${order} AS place, bool_and(stock IS NOT DISTINCT FROM 0) AS sold_out, array_agg(id) AS ids
      FROM keyed p, price_at(p.id, p.price, now()) offer WHERE ${scope} AND ${fits} GROUP BY key ORDER BY place`);
    const { cards, total } = (await load(shop.catalog, request(q + query, "c1"))).view.listing;
    const asked = parseListingQuery(new URLSearchParams(query));
    const band = priceBands()[asked.band ?? ""] ?? null;
    const filter = { categoryId, band, sale: asked.sale || load === loadSale, stock: asked.stock };
    const keys = cards.map(({ id, group }) => (group?.hasOptions ? `g${group.id}` : `${id}`));
    const answers = cards.map(({ id, group }) =>
      group?.hasOptions ? getGroupPrices(shop.prices, [group.id], filter) : getPrices(shop.prices, [id]),
    );
    const prices = (await Promise.all(answers)).flatMap(({ prices }) => prices);
    const rows = keys.map((key) => expected.find((row) => row.key === key));

    expect([total, new Set(keys).size], q + query).toEqual([expected.length, expected.length]);
    expect(
      rows.map((row) => row?.place),
      q + query,
    ).toEqual(expected.map(({ place }) => place));
    expect(prices.map(({ price, group, stock }) => [price, group?.soldOut ?? stock === 0])).toEqual(
      rows.map((row) => [row?.price, row?.soldOut]),
    );
    // Without scripts, a card in a filtered listing opens the variant that it names.
    if (asked.stock) expect(cards.filter(({ id }, at) => !rows[at]?.ids.includes(id))).toEqual([]);
    const priceOrder = asked.sort === "name" ? 0 : asked.sort === "price-asc" ? 1 : -1;
    const claims = { ids: keys, total, onSale: filter.sale, inStock: asked.stock, band, priceOrder, validUntil: null };
    expect(isContradicted(claims, prices)).toBe(false);
  }

  // Nothing is put back, so each run adds one change to those before it, and finds the last run's values cached.
  const property = fc.asyncProperty(statement, async (statement) => {
    await change(statement);
    await Promise.all(places.flatMap((place) => views.map((view) => check(place, view))));
  });
  await fc.assert(property, { seed: 15, endOnFailure: true, numRuns: 70 });
}, 120_000);

test("any run of a large listing is that part of its whole order", async () => {
  await change(`
    INSERT INTO products (id, sku, name, category_id, price, stock, group_id, created_at)
    SELECT 97 * n, 'BIG-' || n, substr(md5(n::text), 1, n % 4 + 1), 2, 1 + n * n % 83 * 1000, 1, CASE WHEN n % 50 < 3 THEN 1 + n % 50 END,
      to_timestamp(n * n % 61 * 86400)
    FROM generate_series(1, 400) n`);
  const orders = {
    relevance: "min(id % 3), 1",
    name: "min(name), 1",
    newest: "min(created_at) DESC, 1 DESC",
    "price-asc": "min(price), 1",
    "price-desc": "min(price) DESC, 1",
  };
  const source = { where: sql`s.category_id = 2`, rank: sql`s.id % 3` };
  for (const [name, order] of Object.entries(orders)) {
    const cards = await sql.unsafe(
      `SELECT min(id) AS id FROM product_index WHERE category_id = 2 GROUP BY coalesce(-group_id, id) ORDER BY ${order}`,
    );
    const all = cards.map(({ id }) => id);
    const selection = { band: null, sale: false, stock: false, sort: name === "relevance" ? null : name };
    const property = fc.asyncProperty(fc.nat(all.length + 5), fc.nat(60), async (offset, limit) => {
      const { ids, total } = await selectSlice(sql, source, selection, { offset, limit });
      expect([name, ids, total]).toEqual([name, all.slice(offset, offset + limit), all.length]);
    });
    await fc.assert(property, { seed: 13, numRuns: 40, examples: [[0, 1000]] });
  }
});

test("a price is a “from” price only while another variant costs more, and follows a sale with no write", async () => {
  const priceAt = async (moment: number) =>
    (await getGroupPrices({ ...shop.prices, now: () => moment }, [1, 99], UNFILTERED)).prices;
  await change(`
    UPDATE products SET price = 500 WHERE group_id = 1;
    INSERT INTO sale_prices VALUES (DEFAULT, 2, 400, now() + interval '1 h', now() + interval '3 h')`);
  expect(await priceAt(Date.now())).toMatchObject([{ price: 500, group: { id: 1, from: false } }]);
  expect(await priceAt(Date.now() + 7_200_000)).toMatchObject([{ id: 2, price: 400, group: { from: true } }]);
});

test("a “from” price is one that can be paid, and orders the listing", async () => {
  const card = async () => (await getGroupPrices(shop.prices, [1], UNFILTERED)).prices[0];
  const cheapest = async () => (await inCategory("sort=price-asc"))[0]?.slug;
  await change("UPDATE products SET price = 100 * id WHERE id <= 2; UPDATE products SET price = 150 WHERE id = 10");
  expect([await card(), await cheapest()]).toMatchObject([{ price: 100, group: { first: true } }, "tee"]);
  await change("UPDATE products SET stock = 0 WHERE id IN (1, 3)");
  expect([await card(), await cheapest()]).toMatchObject([{ price: 200, group: { from: false, first: false } }, "mug"]);
  await change("UPDATE products SET stock = 0 WHERE id = 2");
  expect([await card(), await cheapest()]).toMatchObject([{ price: 100, group: { from: true, soldOut: true } }, "tee"]);
});

test("a whole SKU finds that variant, with its own picture, and no sibling gets it past a filter", async () => {
  await change("UPDATE products SET picture_id = 2, stock = 0 WHERE id = 2");
  const variant = { id: 2, variant: "ochre", picture: { small: "/img/category-2" } };
  expect([(await found("sku-2")).cards, await shop.catalog.suggest("SKU 2")]).toMatchObject([[variant], [variant]]);
  expect(await found("sku-2&stock=1")).toMatchObject({ total: 0 });
});

test("each language sorts by its own names", async () => {
  await change("UPDATE products SET name_en = 'Beaker' WHERE id = 12");
  const sorted = async (locale: "en" | "vi") =>
    (await loadCategory(shop.catalog, { ...request("sort=name", "c1"), locale })).view.listing.cards.map(
      ({ id }) => id,
    );
  expect(await sorted("en")).toEqual([12, 10, 11, 1, 4, 7]);
  expect(await sorted("vi")).toEqual([1, 10, 11, 12, 4, 7]);
});

test("a removed variant's address leads to its group, for as long as that has a variant", async () => {
  const open = (param: string) => loadProduct(shop.catalog, request("", param));
  await expect(open("13")).rejects.toMatchObject({ status: 404 });
  await change(`
    INSERT INTO products (id, sku, name, category_id, price, group_id, archived) VALUES (13, 'OLD', 'Old', 1, 1, 1, true);
    UPDATE products SET archived = true WHERE id IN (1, 11); DELETE FROM products WHERE id = 2`);
  for (const id of ["1", "2", "13"])
    await expect(open(id)).rejects.toMatchObject({ status: 307, to: { param: "tee" } });
  await change("UPDATE products SET archived = true WHERE id = 3");
  for (const id of ["1", "2", "11"]) await expect(open(id)).rejects.toMatchObject({ status: 404 });
});

test("a category is linked to only while it has a product", async () => {
  async function linked() {
    const pages = [await loadHome(shop.catalog, request()), await loadCategory(shop.catalog, request("", "c3"))];
    for (const { tags } of pages) expect(tags).toContain("assortment");
    return pages.map(({ view }) => view.categories.map(({ slug }) => slug).join());
  }
  expect(await linked()).toEqual(["c1", "c1"]);
  await change("UPDATE products SET category_id = 2 WHERE id = 12");
  expect(await linked()).toEqual(["c1,c2", "c1,c2"]);
  await change("UPDATE products SET archived = true WHERE id = 12");
  expect(await linked()).toEqual(["c1", "c1"]);
});

test("search finds a group once, by its names, an option value or a variant's SKU", async () => {
  for (const q of ["ao thun", "crewneck", "sku-2", "crewneck ochre"]) expect(await slugsFound(q), q).toEqual(["tee"]);
  expect(await found("teal")).toMatchObject({ total: 4 });
  expect(await shop.catalog.suggest("crewn")).toMatchObject([{ name: "Áo thun", nameEn: "Crewneck", slug: "tee" }]);

  await change(
    "UPDATE product_groups SET name_en = 'Jersey' WHERE id = 1; UPDATE products SET name_en = 'Beaker' WHERE id = 10",
  );
  await change("UPDATE products SET options = '{magenta}' WHERE id = 5");
  const results = await Promise.all(["crewneck", "jersey", "beaker", "magenta"].map(slugsFound));
  expect(results).toEqual([[], ["tee"], ["mug"], ["cap"]]);
});

test("a variant that joins a group while it is being renamed is found by the new name", async () => {
  let joining: Promise<unknown> | undefined;
  await sql.begin(async (tx) => {
    await tx`UPDATE product_groups SET name = 'Renamed' WHERE id = 1`;
    joining = sql`UPDATE products SET group_id = 1 WHERE id = 12`.execute();
    await eventually(async () => expect(await sql`SELECT FROM pg_locks WHERE NOT granted`).toHaveLength(1));
  });
  await joining;
  expect(await sql`SELECT DISTINCT name FROM product_index WHERE group_id = 1`).toEqual([{ name: " renamed " }]);
});

test("cards follow their group's name, slug, gallery and options", async () => {
  const names = async () => (await loadHome(shop.catalog, request())).view.featured.map(({ name }) => name);
  expect(await names()).toEqual(["Áo thun", "Mũ", "Túi", "Cốc 10", "Cốc 11", "Cốc 12"]);
  expect((await inCategory("sort=newest")).map(({ id }) => id)).toEqual([11, 12, 4, 10, 1, 7]);

  for (const [statement, card] of [
    ["UPDATE products SET picture_id = 2 WHERE id = 1", { picture: { small: "/img/category-2" } }],
    ["INSERT INTO group_pictures VALUES (1, 5, 1), (1, 4, 3)", { picture: { small: "/img/category-2" } }],
    ["UPDATE products SET position = -1 WHERE id = 2", { picture: { small: "/img/category-3" } }],
    ["UPDATE product_groups SET name = 'Áo', slug = 'ao' WHERE id = 1", { name: "Áo", slug: "ao" }],
    ["UPDATE products SET archived = true WHERE id = 1", { id: 2, slug: "ao" }],
  ] as const) {
    await change(statement);
    const [shown] = await inCategory();
    expect(shown, statement).toMatchObject(card);
    const page = await loadProduct(shop.catalog, { ...request(), param: shown.slug });
    expect(page.view.pictures[0], statement).toMatchObject(shown.picture);
  }
  await change("DELETE FROM product_groups WHERE id = 2; UPDATE product_groups SET option_names = '{}' WHERE id = 3");
  expect(await names()).toEqual(["Áo", ...[4, 5, 6, 7, 8, 9, 10, 11, 12].map((id) => `Cốc ${id}`)]);
  expect(await inCategory()).toHaveLength(10);
});
