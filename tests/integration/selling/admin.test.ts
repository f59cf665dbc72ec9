import { randomUUID } from "node:crypto";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../../support/eventually";
import { placeOrder, problemOf, shopperWith, stockOf, whileLocked } from "../../support/selling";
import { adminHeaders, sql, viaEdge } from "../../support/stack";
import { addProduct } from "../../support/storefront";

function admin(method: string, path: string, body?: object) {
  const sent = body instanceof Uint8Array ? new Uint8Array(body) : JSON.stringify(body);
  return viaEdge(`/api/admin${path}`, { method, headers: adminHeaders, body: sent });
}
const read = async (path: string) => (await admin("GET", path)).json();
const idsOf = (rows: { id: number }[]) => rows.map(({ id }) => id);
const blank = (width: number, height: number, background: string) =>
  sharp({ create: { width, height, channels: 3, background } });

test("a product is created, also after plain SQL took the next ids, and is found", async () => {
  const [{ next }] = await sql<[{ next: number }]>`SELECT nextval('products_id_seq') + 1 AS next`;
  onTestFinished(async () => void (await sql`DELETE FROM products WHERE id BETWEEN ${next} AND ${next + 3}`));
  await sql`
    INSERT INTO products (id, sku, name, category_id, price)
    SELECT id, 'BY-HAND-' || id, 'By hand', 1, 1000 FROM generate_series(${next}::int, ${next + 2}::int) id`;
  const fields = { sku: `NEW-${next}`, name: "Đèn thử nghiệm <b>", categoryId: 1, price: 85_000 };
  const response = await admin("POST", "/products", fields);
  expect([response.status, await response.json()]).toMatchObject([201, { ...fields, id: next + 3, stock: 0 }]);
  expect((await (await viaEdge(`/api/prices/${next + 3}`)).json()).price).toBe(85_000);
  for (const q of ["den thu nghiem", fields.sku, next + 3]) {
    expect(idsOf((await read(`/products?q=${q}`)).products)).toContain(next + 3);
  }
  expect((await problemOf(admin("POST", "/products", fields), 409)).detail).toMatch(/^sku/);
});

test("a SKU is taken in any case, yet a pair that the shop already holds can be edited", async () => {
  onTestFinished(async () => void (await sql`DELETE FROM products WHERE name = 'Twin'`));
  const create = (sku: string) => admin("POST", "/products", { sku, name: "Twin", categoryId: 1, price: 1000 });
  const racers = await Promise.all(["ĐÈN-ab", "đèn-AB", "Đèn-Ab", "đÈN-aB"].map(create));
  expect(racers.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
  expect((await create("DEN-AB")).status).toBe(201);
  await problemOf(admin("PATCH", `/products/${await addProduct()}`, { sku: "cp-00002" }), 409);

  const [{ id }] = await sql<[{ id: number }]>`
    INSERT INTO products (id, sku, name, category_id, price) VALUES (1900000000, 'den-ab', 'Twin', 1, 1000) RETURNING id`;
  for (const edit of [{ sku: "den-ab", stock: 3 }, { sku: "den-ab-2" }, { sku: "DEN-AB-2" }]) {
    expect(await (await admin("PATCH", `/products/${id}`, edit)).json()).toMatchObject(edit);
  }
});

test("paging a category visits each of its products once", async () => {
  await Promise.all([addProduct(), addProduct()]);
  const first = await read("/products?category=lanterns");
  const second = await read(`/products?category=lanterns&before=${first.next}`);
  const all = await sql<{ id: number }[]>`SELECT id FROM products WHERE category_id = 1 ORDER BY id DESC`;
  expect([idsOf([...first.products, ...second.products]), second.next]).toEqual([idsOf(all), null]);
  for (const query of ["before=x", "q=%00"]) await problemOf(admin("GET", `/products?${query}`), 400);
});

test.each([{ price: "199.000" }, { price: 0 }, { stock: 2 ** 31 }, { name: " " }, { categoryId: 9999 }, { colour: 1 }])(
  "the edit %j is a 400 that names the field",
  async (bad) => {
    const { detail } = await problemOf(admin("PATCH", `/products/${await addProduct()}`, bad), 400);
    expect(detail).toContain(Object.keys(bad)[0]);
  },
);

test("of two admins who edit one field, the second is told", async () => {
  const id = await addProduct();
  const rename = (name: string) => admin("PATCH", `/products/${id}`, { name, was: { name: "Test lantern" } });
  const answers = await whileLocked(id, 2, () => Promise.all([rename("First"), rename("Second")]));
  const [won, lost] = await Promise.all(answers.sort((a, b) => a.status - b.status).map((answer) => answer.json()));
  expect(lost).toMatchObject({ status: 409, changed: ["name"], product: { name: won.name } });
  expect((await rename(won.name)).status).toBe(200);
});

test("an edit does not undo a sale of stock or a change by SQL", async () => {
  const id = await addProduct();
  await placeOrder(await shopperWith([[id, 1]]));
  await sql`UPDATE products SET price = 1000 WHERE id = ${id}`;
  await problemOf(admin("PATCH", `/products/${id}`, { stock: 60, was: { stock: 50 } }), 409);
  const archived = await admin("PATCH", `/products/${id}`, { archived: true, was: { archived: false } });
  expect(await archived.json()).toMatchObject({ archived: true, stock: 49, price: 1000 });
  expect((await viaEdge(`/api/prices/${id}`)).status).toBe(404);
});

test("a picture is turned upright, stripped and hashed, and the old URL keeps working", async () => {
  const path = `/products/${await addProduct()}/picture`;
  const sideways = await blank(400, 200, "blue").withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const { picture } = await (await admin("PUT", path, sideways)).json();
  const red = await blank(10, 10, "red").png().toBuffer();
  const replaced = await (await admin("PUT", `${path}?was=${picture.large}`, red)).json();
  expect(replaced.picture.large).toMatch(/^\/img\/product-\d+-[0-9a-f]{12}\.webp$/);
  await problemOf(admin("PUT", `${path}?was=${picture.small}`, sideways), 409);

  const old = await viaEdge(picture.small);
  expect(old.headers.get("cache-control")).toContain("immutable");
  const image = sharp(await old.arrayBuffer());
  const { format, width, height, exif } = await image.metadata();
  expect([format, width, height, exif]).toEqual(["webp", 320, 320, undefined]);
  const reds = await image.extractChannel("red").raw().toBuffer();
  const isWhite = (x: number, y: number) => (reds[y * 320 + x] as number) > 200;
  expect([isWhite(10, 160), isWhite(160, 10)]).toEqual([true, false]);
});

test("what is no picture, or too large a one, is refused", async () => {
  const path = `/products/${await addProduct()}/picture`;
  const jpeg = await blank(800, 800, "red").jpeg().toBuffer();
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  for (const bad of [Buffer.alloc(0), Buffer.from("text"), Buffer.from(svg), jpeg.subarray(0, 1000)]) {
    await problemOf(admin("PUT", path, bad), 422);
  }
  // The frame header gives the height and then the width.
  const sizeAt = jpeg.indexOf(Buffer.from([0xff, 0xc0])) + 5;
  const huge = Buffer.from(jpeg).fill(0x50, sizeAt, sizeAt + 4);
  expect((await problemOf(admin("PUT", path, huge), 413)).detail).toContain("20560 by 20560");
  await problemOf(admin("PUT", path, Buffer.alloc(25_000_001)), 413);
  await problemOf(admin("PUT", "/products/2000000000/picture", jpeg), 404);
});

test("cancelling restocks once, and not a product that has taken over a deleted one's id", async () => {
  const [id, reused] = [await addProduct(), await addProduct()];
  const shopper = await shopperWith([id, reused].map((product) => [product, 3]));
  const orderId = await placeOrder(shopper);
  await sql`DELETE FROM products WHERE id = ${reused}`;
  await sql`INSERT INTO products (id, sku, name, category_id, price) VALUES (${reused}, ${randomUUID()}, 'Other', 1, 1)`;
  await whileLocked(id, 2, () => Promise.all([1, 2].map(() => admin("POST", `/orders/${orderId}/cancel`))));
  expect([await stockOf(id), await stockOf(reused)]).toEqual([50, 0]);
  expect((await (await shopper.fetch(`/api/orders/${orderId}`)).json()).status).toBe("cancelled");
  await problemOf(admin("POST", "/orders/2000000000/cancel"), 404);
});

test("orders are listed newest first, a page at a time", async () => {
  const added = await sql<{ id: number }[]>`
    INSERT INTO orders (owner, idempotency_key, name, phone, address, total)
    SELECT 'paging', n, '', '', '', 0 FROM generate_series(1, 30) n RETURNING id`;
  onTestFinished(async () => void (await sql`DELETE FROM orders WHERE owner = 'paging'`));
  const first = await read("/orders");
  const second = await read(`/orders?before=${first.next}`);
  expect(first.orders).toHaveLength(25);
  expect(idsOf([...first.orders, ...second.orders]).slice(0, 30)).toEqual(idsOf(added).reverse());
});

test("a purge by hand reaches its pages and leaves the others", async () => {
  const isHit = async (path: string) => /hit/.test((await viaEdge(path)).headers.get("cache-status") ?? "");
  const cases = [
    [{ product: 1005 }, "/products/1005"],
    [{ category: "silk" }, "/products/3"],
    [{ all: true }, "/products/1020"],
  ] as const;
  for (const [target, path] of cases) {
    await eventually(async () => expect([await isHit(path), await isHit("/products/1020")]).toEqual([true, true]));
    expect((await admin("POST", "/purge", target)).status).toBe(202);
    await eventually(async () => expect(await isHit(path)).toBe(false));
    if (!("all" in target)) expect(await isHit("/products/1020")).toBe(true);
  }
  for (const bad of [{}, { all: false }, { all: true, product: 1 }, { tags: ["a b"] }]) {
    await problemOf(admin("POST", "/purge", bad), 400);
  }
  await problemOf(admin("POST", "/purge", { category: "none" }), 404);
  await eventually(async () => expect(await sql`SELECT FROM cho_pho_cache.purge_queue`).toHaveLength(0));
});
