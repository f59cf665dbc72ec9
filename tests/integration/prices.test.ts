import { afterAll, expect, test } from "vitest";
import { eventually } from "../support/eventually";
import { sql, viaEdge, viaOrigin } from "../support/stack";

const ID = 90_001;
const price = async (id) => (await viaEdge(`/api/prices/${id}`)).json();
afterAll(() => sql`DELETE FROM products WHERE id = ${ID}`);

test("a price follows INSERT, UPDATE, a sale and DELETE by plain SQL", async () => {
  expect((await viaEdge(`/api/prices/${ID}`)).status).toBe(404);
  await sql`INSERT INTO products (id, sku, name, category_id, price, stock) VALUES (${ID}, 'X-1', 'Nón lá', 1, 85000, 5)`;
  const plain = { id: ID, price: 85_000, listPrice: 85_000, currency: "VND", stock: 5, saleEndsAt: null };
  await eventually(async () => expect(await price(ID)).toEqual(plain));

  await sql`UPDATE products SET price = 249000, stock = 7 WHERE id = ${ID}`;
  await sql`
    INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
    VALUES (${ID}, 199000, now(), '2099-01-02T17:00:00Z'), (${ID}, 1234, '2098-01-01Z', '2098-02-01Z')`;
  const onSale = { ...plain, price: 199_000, listPrice: 249_000, stock: 7, saleEndsAt: "2099-01-02T17:00:00Z" };
  await eventually(async () => expect(await price(ID)).toEqual(onSale));
  expect(await (await viaEdge(`/api/gia/${ID}`)).json()).toEqual(onSale);

  await sql`DELETE FROM products WHERE id = ${ID}`;
  await eventually(async () => expect(await price(ID)).toMatchObject({ status: 404 }));
});

test("a batch keeps the order asked, and leaves unknown ids out", async () => {
  const { prices } = await (await viaEdge("/api/prices?ids=43,999999,42,7")).json();
  expect(prices.map(({ id }) => id)).toEqual([43, 42, 7]);
  const most = Array.from({ length: 200 }, (_, n) => n + 1);
  expect((await (await viaEdge(`/api/prices?ids=${most}`)).json()).prices).toHaveLength(200);
});

test("HEAD gives a price's headers alone, and leaves its connection usable", async () => {
  const length = (await (await viaOrigin("/api/prices/42")).text()).length;
  for (const _ of [1, 2]) {
    const { headers } = await viaOrigin("/api/prices/42", { method: "HEAD" });
    expect([headers.get("content-length"), headers.get("cache-control")]).toEqual([String(length), "no-store"]);
  }
});

test("the answer says where it came from, and both origins share one Redis", async () => {
  const source = async (origin) => (await viaOrigin("/api/prices?ids=888888", {}, origin)).headers.get("cache-status");
  expect(await source(0)).toBe("redis; fwd=miss");
  await eventually(async () => expect(await source(1)).toBe("redis; hit"));
  await eventually(async () => expect(await source(1)).toBe("redis; hit; detail=memory"));
});

test.each(["ids=42&groups=1", "groups=1", `ids=${Array.from({ length: 60 }, (_, at) => at + 1)}`])(
  "a request with groups or many ids also says when memory answered it (%#)",
  async (query) => {
    const source = async () => (await viaOrigin(`/api/prices?${query}`)).headers.get("cache-status");
    await eventually(async () => expect(await source()).toBe("redis; hit; detail=memory"));
  },
);

test.each([
  ["/api/prices/abc", 400, '"abc"'],
  ["/api/prices/0", 400, "from 1"],
  ["/api/prices/1e3", 400, '"1e3"'],
  ["/api/prices/99999999999999999999", 400, "2147483647"],
  ["/api/prices/%E0%A4%A", 400, "whole number"],
  ["/api/prices/777777", 404, "777777"],
  ["/api/prices", 400, "ids"],
  ["/api/prices?ids=1,2147483648", 400, "2147483647"],
  ["/api/prices?ids=1,,2", 400, '""'],
  ["/api/prices?ids=1,đ", 400, '"đ"'],
  [`/api/prices?ids=${"1,".repeat(200)}1`, 400, "at most 200"],
  ["/api/nothing", 404, "no such API"],
  ["/api/%ff", 400, "not a valid path"],
])("%.40s is a %i that names the cause", async (path, status, cause) => {
  const response = await viaEdge(path);
  expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
  expect(response.headers.get("cache-control")).toContain("no-store");
  expect((await response.json()).detail).toContain(cause);
});
