import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../../support/eventually";
import { sql, viaEdge } from "../../support/stack";
import { AISLE, addProduct, closeAisle, idsOn, isHit, openAisle, settled } from "./aisle";

const [A, B, C, D] = [700001, 700002, 700003, 700004];
const listed = (query) => idsOn(`${AISLE.path}?${query}`);

beforeAll(async () => {
  await openAisle();
  await addProduct(A, { name: "Ô che mưa", price: 50_000, created_at: new Date("2024-03-01") });
  await addProduct(B, { name: "ấm trà", price: 49_999, created_at: new Date("2024-01-01") });
  await addProduct(C, { name: "Đèn dầu", price: 2_000_000, created_at: new Date("2024-04-01"), stock: 0 });
  await addProduct(D, { name: "Xô", price: 50_000, created_at: new Date("2024-02-01") });
  await addProduct(700005, { archived: true });
  await settled();
});
afterAll(closeAisle);

test.each([
  ["", [A, B, C, D]],
  ["sort=name", [B, C, A, D]],
  ["sort=newest", [C, A, D, B]],
  ["sort=price-asc", [B, A, D, C]],
  ["sort=price-desc", [C, A, D, B]],
  ["band=under-50k", [B]],
  ["band=50k-200k", [A, D]],
  ["band=over-2m", [C]],
  ["band=over-2m&stock=1", []],
  ["stock=1&sort=name", [B, A, D]],
  ["sale=1", []],
])("a category with ?%s", async (query, ids) => {
  expect(await listed(query)).toEqual(ids);
});

test.each([
  ["/products/042", 400, "product id"],
  ["/products/99999999999", 400, "product id"],
  ["/products/700005", 404, "no product 700005"],
  ["/categories/%E0%A4%A", 404, "no category"],
  ["/categories/hats?page=0", 400, "page number"],
  ["/sale?sort=constructor", 400, "sort parameter"],
  ["/sale?band=%00", 400, "band parameter"],
  ["/sale?stock=yes", 400, "stock parameter"],
])("%s is a %i that names its cause", async (path, status, cause) => {
  const response = await viaEdge(path);
  expect(response.status).toBe(status);
  expect(await response.text()).toContain(cause);
});

test.each([
  ["/categories/hats?page=4", "/categories/hats?page=3"],
  ["/danh-muc/hats?page=2147483647&sort=price-desc", "/danh-muc/hats?sort=price-desc&page=3"],
  [`${AISLE.path}?band=over-2m&stock=1&page=2`, `${AISLE.path}?band=over-2m&stock=1`],
  ["/tim-kiem?q=%C4%91%C3%A8n+d%E1%BA%A7u&page=900", /^\/tim-kiem\?q=%C4%91%C3%A8n\+d%E1%BA%A7u(&page=\d)?$/],
  ["/sale?sort=name&page=900", /^\/sale\?sort=name(&page=\d\d?)?$/],
])("%s is past the end, and leads to the last page", async (path, last) => {
  const { status, headers } = await viaEdge(path);
  expect([status, headers.get("cache-control")]).toEqual([307, "private, no-store"]);
  expect(headers.get("location")).toEqual(typeof last === "string" ? last : expect.stringMatching(last));
  expect((await viaEdge(headers.get("location") as string)).status).toBe(200);
});

test("selling one unit purges nothing, and a new price purges only what is ordered by it", async () => {
  const [byPrice, inStock] = [`${AISLE.path}?sort=price-asc`, `${AISLE.path}?stock=1`];
  const priceless = ["/", AISLE.path, `${AISLE.path}?sort=name`, `/products/${A}`, "/search?q=xo"];
  const others = [byPrice, inStock, "/sale"];
  for (const path of [...priceless, ...others]) await isHit(path);

  await sql`UPDATE products SET stock = stock - 1 WHERE id = ${A}`;
  await settled();
  for (const path of [...priceless, ...others]) expect(await isHit(path), path).toBe(true);

  await sql`UPDATE products SET price = 1000 WHERE id = ${D}`;
  await sql`UPDATE products SET stock = 0 WHERE id = ${B}`;
  await settled();
  for (const path of priceless) expect(await isHit(path), path).toBe(true);
  expect(await idsOn(byPrice)).toEqual([D, B, A, C]);
  expect(await idsOn(inStock)).toEqual([A, D]);
});

test("listings, search and the sale page agree with the price API at both ends of a sale", async () => {
  const saleViews = [`${AISLE.path}?sale=1`, "/sale?sort=price-asc", "/search?q=curiosities&sale=1"];
  const look = async () => [
    (await (await viaEdge(`/api/prices/${C}`)).json()).price === 500,
    (await listed("sort=price-asc"))[0] === C,
    ...(await Promise.all(saleViews.map(async (path) => (await idsOn(path)).includes(C)))),
  ];
  /** Fills every cache just before `moment`, and looks once just after it. No write comes between. */
  async function expectChangeAt(moment, onSale) {
    await settled();
    const before = await look();
    if (Date.now() < moment) expect(before).toEqual(Array(5).fill(!onSale));
    await eventually(() => expect(Date.now()).toBeGreaterThan(moment.getTime() + 100));
    expect(await look()).toEqual(Array(5).fill(onSale));
  }

  const [{ startsAt }] = await sql`
    INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
    VALUES (${C}, 500, now() + interval '3 s', now() + interval '1 day') RETURNING starts_at`;
  await expectChangeAt(startsAt, true);
  const [{ endsAt }] = await sql`
    UPDATE sale_prices SET ends_at = now() + interval '3 s' WHERE product_id = ${C} RETURNING ends_at`;
  await expectChangeAt(endsAt, false);
});

test("a product's neighbours are of its category, look different, and follow edits", async () => {
  const related = (await idsOn("/products/1990")).filter((id) => id !== 1990);
  const rows = await sql`SELECT category_id, picture_id FROM products WHERE id = ANY(${[1990, ...related]})`;
  expect(new Set(rows.map((row) => row.categoryId)).size).toBe(1);
  expect(new Set(rows.map((row) => row.pictureId)).size).toBe(5);

  expect(await idsOn(`/products/${A}`)).toEqual([B, C, D]);
  await isHit("/products/1990");
  await sql`UPDATE products SET name = 'Ấm đất' WHERE id = ${B}`;
  await sql`DELETE FROM products WHERE id = ${C}`;
  await settled();
  expect(await idsOn(`/products/${A}`)).toEqual([B, D]);
  expect(await (await viaEdge(`/products/${A}`)).text()).toContain("Ấm đất");
  expect(await isHit("/products/1990")).toBe(true);
});

test("pages beyond the first cached block go on where it ended", async () => {
  await sql`
    INSERT INTO products (id, sku, name, category_id, price)
    SELECT n, 'T-' || n, 'Same', ${AISLE.id}, 300000 FROM generate_series(701001, 701505) n`;
  await settled();
  const pages = await Promise.all([20, 21, 22].map((page) => listed(`sort=price-asc&band=200k-500k&page=${page}`)));
  expect(pages.flat()).toEqual(Array.from({ length: 49 }, (_, index) => 701457 + index));
});
