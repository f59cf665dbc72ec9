import fc from "fast-check";
import { Redis } from "ioredis";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sql, stack, viaEdge } from "../../support/stack";
import { addProduct, closeAisle, idsOn, isHit, openAisle, settled } from "./aisle";

const found = (q, more = "") => idsOn(`/search?q=${encodeURIComponent(q)}${more}`);
const suggested = async (q) =>
  (await (await viaEdge(`/api/suggestions?q=${encodeURIComponent(q)}`)).json()).suggestions;
const chosen = async (q) => (await sql`SELECT find_products(${q}) AS id ORDER BY 1`).map(({ id }) => id);
const [LATER, EXACT, FIRST, SCATTERED, SOLD_OUT, NEAR, ARCHIVED] = [1, 2, 3, 4, 5, 6, 7].map((n) => 700000 + n);

beforeAll(async () => {
  await openAisle();
  await addProduct(LATER, { name: "Hộp đựng quẩy nghệ" });
  await addProduct(EXACT, { name: "QUẨY NGHỆ".normalize("NFD"), price: 300_000 });
  await addProduct(FIRST, { name: "Quẩy nghệ giòn", price: 20_000 });
  await addProduct(SCATTERED, { name: "Nghệ vàng làm quẩy" });
  await addProduct(SOLD_OUT, { name: "Khuỷu", stock: 0 });
  await addProduct(NEAR, { name: "Khuya" });
  await addProduct(ARCHIVED, { name: "Quẩy nghệ cũ", archived: true });
  await settled();
});
afterAll(closeAisle);

test.each([
  ["den long", 1],
  ["ĐÈN LỒNG", 1],
  ["Đèn lồng".normalize("NFD"), 1],
  ["Ðèn  lồng!", 1],
  ["dne long", 1],
  ["den lonng", 1],
  ["den lnog hoi an", 1],
  ["denlong", 1],
  ["lanterns", 1],
  ["conical hat", 2],
  ["CP-01234", 1234],
  ["cp01234", 1234],
])("%s finds product %i first", async (q, id) => {
  expect((await found(q))[0]).toBe(id);
});

test("the whole name ranks first, then its start, then the phrase, then scattered words", async () => {
  expect(await found("quay nghe")).toEqual([EXACT, FIRST, LATER, SCATTERED]);
  expect(await found("quay nghe", "&sort=price-asc")).toEqual([FIRST, LATER, SCATTERED, EXACT]);
});

test("a filter that leaves nothing does not turn the query into a typo", async () => {
  expect(await found("khuyu")).toEqual([SOLD_OUT]);
  expect(await found("khuyu", "&stock=1")).toEqual([]);
});

test("a page says what was searched instead, and keeps what was typed", async () => {
  const page = await (await viaEdge("/search?q=dne+long")).text();
  expect(page).toContain("<h1>Results for “den long”</h1>");
  expect(page).toContain("Nothing matches “dne long”");
  expect(page).toContain('href="/search?q=dne+long&amp;sort=name"');
  expect(await (await viaEdge("/search?q=den+long")).text()).not.toContain("Nothing matches");
});

test("an error page keeps the query in its search box and in its language switch", async () => {
  const response = await viaEdge("/search?q=non+la&sort=sideways");
  expect(response.status).toBe(400);
  const page = await response.text();
  expect(page).toMatch(/<input id="search"[^>]* value="non la"/);
  expect(page).toContain('href="/tim-kiem?q=non+la&amp;sort=sideways"');
});

test.each([
  ["/categories/Hats", "/categories/hats"],
  ["/danh-muc/HATS?sort=name&page=2", "/danh-muc/hats?sort=name&page=2"],
])("%s leads to %s", async (path, location) => {
  const response = await viaEdge(path, { redirect: "manual" });
  expect([response.status, response.headers.get("location")]).toEqual([308, location]);
});

test("suggestions are cards for an unfinished query", async () => {
  const cards = await suggested("den lo");
  expect(cards).toHaveLength(6);
  expect(cards[0]).toMatchObject({
    id: 1,
    name: "Đèn lồng Hội An",
    nameEn: "Hội An silk lantern",
    picture: { small: expect.any(String), large: expect.any(String) },
  });
  expect(await suggested("")).toEqual([]);
});

test("choosing products for the admin guesses nothing, and includes the archived", async () => {
  expect(await chosen("QUAY nghệ")).toEqual([LATER, EXACT, FIRST, SCATTERED, ARCHIVED]);
  expect(await chosen("t-700002")).toEqual([EXACT]);
  for (const q of ["quay nghi", "curiosities", "", "%", "' | !"]) expect(await chosen(q), q).toEqual([]);
});

test("a rename by plain SQL reaches cached search pages", async () => {
  expect(await found("xuyến chi")).toEqual([]);
  expect(await found("khuya")).toEqual([NEAR]);
  expect(await isHit("/search?q=khuya")).toBe(true);
  await sql`UPDATE products SET name = 'Xuyến chi' WHERE id = ${NEAR}`;
  await settled();
  expect(await found("xuyến chi")).toEqual([NEAR]);
  expect(await found("khuya")).not.toContain(NEAR);
});

test("search follows a category's name and a deletion", async () => {
  await sql`UPDATE categories SET name = 'Oddments' WHERE slug = 'test-aisle'`;
  await sql`DELETE FROM products WHERE id = ${LATER}`;
  expect((await suggested("oddments")).map(({ id }) => id)).toEqual([EXACT, FIRST, SCATTERED, SOLD_OUT, NEAR]);
});

test("any name can be written, and any query asked, without an error or a Redis key", async () => {
  await addProduct(700010, { name: "ﷺ漢x".repeat(5000), sku: "'\\:*&", description: "x".repeat(9000) });
  await addProduct(700011, { name: "" });
  await settled();
  const redis = new Redis(stack.redisUrl);
  onTestFinished(() => redis.disconnect());
  const before = new Set(await redis.keys("*"));
  const unit = fc.oneof(
    fc.constantFrom(..."'\\%_:*&|!()<> \"{},aeno", "NULL"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 12 }), async (q) => {
      expect(await suggested(q.replaceAll("\0", ""))).toBeInstanceOf(Array);
      await chosen(q.replaceAll("\0", ""));
    }),
    { seed: 5, numRuns: 100 },
  );
  expect(await found("tra sen")).not.toEqual([]);
  expect((await redis.keys("*")).filter((key) => !before.has(key))).toEqual([]);
});

test.each([
  ["a".repeat(201), "at most 200"],
  ["a%00", "NUL"],
])("a query that cannot be searched for is a 400 (%#)", async (q, cause) => {
  for (const path of ["/search", "/api/suggestions"]) {
    const response = await viaEdge(`${path}?q=${q}`);
    expect(response.status).toBe(400);
    expect(await response.text()).toContain(cause);
  }
});
