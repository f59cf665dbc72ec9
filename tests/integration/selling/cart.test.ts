import { expect, test } from "vitest";
import { sweepCarts } from "@/lib/checkout/cart/edit";
import { cartOf, problemOf, sameCookies, shopperWith } from "../../support/selling";
import { sql, stack, viaEdge } from "../../support/stack";
import { addProduct } from "../../support/storefront";
import { Visitor } from "../../support/visitor";

test("only a cart write sets the visitor cookie, and the database keeps only its hash", async () => {
  const productId = await addProduct();
  const shopper = new Visitor(stack.edgeUrl);
  for (const path of ["/api/cart", "/cart", "/checkout", "/account", "/sign-in"]) await shopper.fetch(path);
  expect(await cartOf(shopper)).toEqual({ lines: [], total: 0 });
  expect(shopper.cookies.size).toBe(0);

  const response = await shopper.postJson("/api/cart", { productId, quantity: 2 });
  expect(await response.json()).toEqual({
    lines: [{ productId, name: "Test lantern", quantity: 2, price: 200_000 }],
    total: 400_000,
  });
  expect(response.headers.get("cache-control")).toBe("private, no-store");
  expect(response.headers.getSetCookie()).toEqual([
    expect.stringMatching(/^visitor=[\w-]{43}; Max-Age=\d+; Path=\/; HttpOnly; SameSite=Lax$/),
    expect.stringMatching(/^cart_count=2; Max-Age=259\d{4}; Path=\/; SameSite=Lax$/),
  ]);
  expect(await sql`SELECT FROM carts WHERE strpos(owner, ${shopper.cookies.get("visitor") ?? ""}) > 0`).toHaveLength(0);
});

test("two cookie jars never cross", async () => {
  const names = ["First jar's lantern", "Second jar's hat"];
  const shoppers = await Promise.all(names.map(async (name) => shopperWith([[await addProduct({ name }), 1]])));
  const reads = ["/api/cart", "/cart", "/gio-hang", "/checkout"].flatMap((path) =>
    [...shoppers, new Visitor(stack.edgeUrl), ...shoppers].map(async (shopper) => {
      const text = await (await shopper.fetch(path)).text();
      expect([/First jar/.test(text), /Second jar/.test(text)]).toEqual(shoppers.map((owner) => owner === shopper));
    }),
  );
  await Promise.all(reads);
});

test("adds sent at once all count, up to the limit", async () => {
  const productId = await addProduct();
  const shopper = await shopperWith([[productId, 990]]);
  const adds = Array.from({ length: 12 }, () => shopper.postJson("/api/cart", { productId, quantity: 1 }));
  expect((await Promise.all(adds)).filter(({ status }) => status === 409)).toHaveLength(3);
  expect((await cartOf(shopper)).lines).toMatchObject([{ quantity: 999, stock: 50 }]);
});

test("a double tap on Add to cart counts once, and a later visit counts again", async () => {
  const productId = await addProduct();
  const shopper = await shopperWith([[productId, 1]]);
  const tap = (tapKey: string) => shopper.postForm("/api/cart", { productId: `${productId}`, quantity: "1", tapKey });
  await Promise.all(["first", "first"].map(tap));
  await tap("second");
  await Promise.all(["", ""].map(tap));
  expect((await cartOf(shopper)).lines).toMatchObject([{ quantity: 4 }]);
  await sql`UPDATE cart_lines SET last_tap_at = last_tap_at - interval '2 s' WHERE product_id = ${productId}`;
  await tap("");
  expect((await cartOf(shopper)).lines).toMatchObject([{ quantity: 5 }]);
});

test("the cart's form changes only the lines that were typed in, and leads only to this site", async () => {
  const ids = [await addProduct(), await addProduct(), await addProduct()];
  const shopper = await shopperWith(ids.map((id) => [id, 5]));
  const expectedLines = JSON.stringify(ids.map((productId) => ({ productId, quantity: 1, price: 200_000 })));
  const typed = Object.fromEntries(["1", "2", "-1"].map((quantity, n) => [`quantity.${ids[n]}`, quantity]));
  const response = await shopper.postForm("/api/draft", { expectedLines, ...typed });
  expect(response.headers.get("location")).toBe("/cart?notice=badQuantity");
  expect((await cartOf(shopper)).lines.map(({ quantity }) => quantity)).toEqual([5, 2, 5]);
  for (const to of ["//other.example", "/\\other.example", "https://other.example", "/\t/other.example"]) {
    await problemOf(shopper.postForm("/api/draft", { to }), 400);
  }
});

test("a cart holds 200 products", async () => {
  const productId = await addProduct();
  const shopper = await shopperWith([[productId, 1]]);
  await sql`
    INSERT INTO cart_lines (owner, product_id, quantity, name, seen_price)
    SELECT owner, n, 1, '', 1 FROM cart_lines, generate_series(1, 199) n WHERE product_id = ${productId}`;
  const full = await problemOf(shopper.postJson("/api/cart", { productId: 200, quantity: 1 }), 409);
  expect(full).toMatchObject({ reason: "full", detail: expect.stringContaining("200") });
  expect((await shopper.postJson("/api/cart", { productId, quantity: 1 })).status).toBe(200);
});

test("forms set and remove lines, and come back in their language", async () => {
  const productId = String(await addProduct());
  const shopper = new Visitor(stack.edgeUrl);
  const added = await shopper.postForm("/api/cart", { productId, quantity: "1", locale: "vi" });
  expect([added.status, added.headers.get("location")]).toEqual([303, "/gio-hang"]);
  await shopper.postForm("/api/cart/update", { productId, quantity: "7" });
  expect([(await cartOf(shopper)).total, shopper.cookies.get("cart_count")]).toEqual([1_400_000, "7"]);
  await shopper.postForm("/api/cart/update", { productId, quantity: "0" });
  expect([(await cartOf(shopper)).total, shopper.cookies.has("cart_count")]).toEqual([0, false]);
  const gone = await shopper.postForm("/api/cart", { productId: "2000000000", quantity: "1" });
  expect(gone.headers.get("location")).toBe("/cart?notice=unknown");
});

test("an archived or deleted product leaves the total and the count, and the cart says so", async () => {
  const [kept, archived, deleted] = [await addProduct(), await addProduct(), await addProduct({ name: "Gone hat" })];
  const shopper = await shopperWith([kept, archived, deleted].map((id) => [id, 1]));
  await sql`UPDATE products SET archived = true WHERE id = ${archived}`;
  await sql`DELETE FROM products WHERE id = ${deleted}`;
  expect(await cartOf(shopper)).toMatchObject({
    total: 200_000,
    withdrawn: [{ productId: archived }, { productId: deleted, name: "Gone hat" }],
  });
  expect(shopper.cookies.get("cart_count")).toBe("1");
  await problemOf(shopper.postJson("/api/cart", { productId: archived, quantity: 1 }), 404);
});

test("an abandoned cart expires, and one in use does not", async () => {
  const [old, fresh] = [await addProduct(), await addProduct()];
  const [away, back] = [await shopperWith([[old, 1]]), await shopperWith([[fresh, 1]])];
  await sql`UPDATE carts SET expires_at = now() WHERE owner IN (SELECT owner FROM cart_lines WHERE product_id = ${old})`;
  await sweepCarts(sql);
  expect([(await cartOf(away)).total, (await cartOf(back)).total]).toEqual([0, 200_000]);
  expect(away.cookies.has("cart_count")).toBe(false);
});

test.each([
  ...[0, -1, 1000, 1.5, 1e21, "two", "", "1e2", null, true, [1], undefined].map((quantity) => ({ quantity })),
  ...[0, 2 ** 31, "x", {}, undefined].map((productId) => ({ productId })),
])("%j is a 400 that names the field", async (bad) => {
  const answer = new Visitor(stack.edgeUrl).postJson("/api/cart", { productId: 1, quantity: 1, ...bad });
  expect((await problemOf(answer, 400)).detail).toMatch(`${Object.keys(bad)[0]}: must be a whole number`);
});

test("a malformed body or cookie is never a 500", async () => {
  for (const body of ["", "{", "null", "[]", "7", '{"productId":"\\u0000"}']) {
    await problemOf(viaEdge("/api/cart", { method: "POST", body }), 400);
  }
  await problemOf(new Visitor(stack.edgeUrl).postForm("/api/cart", { productId: "1", quantity: "x" }), 400);
  const cookie = "visitor=%00; draft=%7B; cart_count=x; shopper.session_token=%00.%; admin.session_token=a.b";
  for (const path of ["/api/cart", "/cart?notice=constructor", "/sign-in?notice=invalid", "/admin/sign-in"]) {
    expect((await viaEdge(path, { headers: { cookie } })).status).toBe(200);
  }
});

test.each(["/vi/khong-co", "/san-pham/1/x", "/san-pham/x", "/san-pham/2000000000", "/don-hang/2000000000"])(
  "the error page at %s holds no English",
  async (path) => {
    const html = await (await viaEdge(path)).text();
    expect(/<main.*<\/main>/s.exec(html)?.[0]).toMatch(/>Lỗi 40\d<\/p>/);
  },
);

test("a post from another site is refused", async () => {
  const productId = await addProduct();
  const shopper = await shopperWith([[productId, 1]]);
  const paths = ["/api/cart", "/api/cart/update", "/api/checkout", "/api/account/sign-out", "/api/auth/admin"];
  for (const headers of [{ origin: "https://other.example" }, { "sec-fetch-site": "cross-site" }]) {
    for (const path of paths) {
      await problemOf(sameCookies(shopper).postForm(path, { productId: `${productId}`, quantity: "5" }, headers), 403);
    }
  }
  expect((await cartOf(shopper)).total).toBe(200_000);
});
