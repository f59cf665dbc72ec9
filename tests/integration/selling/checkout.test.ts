import { expect, test } from "vitest";
import { eventually } from "../../support/eventually";
import {
  breakOrders,
  cartOf,
  checkOut,
  DELIVERY,
  newAccount,
  placeOrder,
  problemOf,
  sameCookies,
  shopperWith,
  stockOf,
  whileLocked,
} from "../../support/selling";
import { sql, stack, viaOrigin } from "../../support/stack";
import { addProduct } from "../../support/storefront";
import { Visitor } from "../../support/visitor";

const origin = (n: number) => stack.originUrls[n % 2];
const statuses = (responses: Response[]) => responses.map(({ status }) => status).sort();
const livePrice = async (id: number, n = 0) => (await viaOrigin(`/api/prices/${id}`, {}, n)).json();

test("an order takes the stock, empties the cart, and shows in the price API at once", async () => {
  const id = await addProduct({ stock: 5 });
  const shopper = await shopperWith([[id, 2]]);
  await eventually(async () => expect((await livePrice(id)).stock).toBe(5));
  const response = await checkOut(shopper, 400_000);
  expect([response.status, await response.json()]).toEqual([201, { id: expect.any(Number), total: 400_000 }]);
  expect([(await livePrice(id, 0)).stock, (await livePrice(id, 1)).stock]).toEqual([3, 3]);
  expect(shopper.cookies.has("cart_count")).toBe(false);
  expect(await problemOf(checkOut(shopper, 0), 409)).toMatchObject({ reason: "empty" });
});

test("an account's order is confirmed to its address, unless the request gives another or an empty one", async () => {
  const [productId, account, shopper] = [await addProduct(), newAccount(), new Visitor(stack.edgeUrl)];
  await shopper.postJson("/api/account/register", account);
  for (const [email, recipients] of [
    [undefined, [account.email]],
    ["friend@example.com", ["friend@example.com"]],
    ["", []],
  ] as const) {
    await shopper.postJson("/api/cart", { productId, quantity: 1 });
    const order = { ...DELIVERY, email, expectedTotal: 200_000, idempotencyKey: `to ${email}` };
    const { id } = await (await shopper.postJson("/api/checkout", order)).json();
    const mail = await sql`SELECT recipient FROM mail WHERE order_id = ${id} AND kind = 'confirmation'`;
    expect(mail.map(({ recipient }) => recipient)).toEqual(recipients);
  }
});

test("stock 1 and 50 buyers make one order", async () => {
  const id = await addProduct({ stock: 1 });
  const buyers = await Promise.all(Array.from({ length: 50 }, (_, n) => shopperWith([[id, 1]], origin(n))));
  const answers = await whileLocked(id, 8, () => Promise.all(buyers.map((buyer) => checkOut(buyer, 200_000))));
  expect(statuses(answers)).toEqual([201, ...Array(49).fill(409)]);
  expect(await stockOf(id)).toBe(0);
  expect(await sql`SELECT FROM order_lines WHERE product_id = ${id}`).toHaveLength(1);
});

test("carts with the same goods in opposite order both finish", async () => {
  const ids = [await addProduct(), await addProduct(), await addProduct()];
  const items = ids.map((id): [number, number] => [id, 1]);
  const buyers = [await shopperWith(items, origin(0)), await shopperWith(items.toReversed(), origin(1))];
  // Locking in cart order would leave each holding one end and waiting for the middle.
  const both = () => Promise.all(buyers.map((buyer) => checkOut(buyer, 600_000)));
  expect(statuses(await whileLocked(ids[1] as number, 2, both))).toEqual([201, 201]);
  expect(await Promise.all(ids.map(stockOf))).toEqual([48, 48, 48]);
});

test("while 30 buyers wait for a held product, it can be put in a cart and other goods can be bought", async () => {
  const [held, other] = [await addProduct(), await addProduct()];
  const buyers = await Promise.all(Array.from({ length: 30 }, () => shopperWith([[held, 1]], origin(0))));
  const answers = await whileLocked(
    held,
    5,
    () => Promise.all(buyers.map((buyer) => checkOut(buyer, 200_000))),
    async () => {
      await shopperWith([[held, 1]], origin(0));
      await placeOrder(await shopperWith([[other, 1]], origin(0)));
    },
  );
  expect(statuses(answers)).toEqual(Array(30).fill(201));
  expect(await stockOf(held)).toBe(20);
});

test("a checkout gives way to a transaction that takes its products in the other order", async () => {
  const [low, high] = [await addProduct(), await addProduct()];
  const shopper = await shopperWith([low, high].map((id) => [id, 1]));
  const answer = await whileLocked(
    high,
    1,
    () => checkOut(shopper, 400_000),
    async (tx) => {
      await tx`SELECT pg_sleep_for(current_setting('deadlock_timeout')::interval)`;
      await tx`UPDATE products SET stock = 10 WHERE id = ${low}`;
    },
  );
  expect([answer.status, await stockOf(low)]).toEqual([201, 9]);
});

test("one key gives one order, at once or later, and only for that visitor", async () => {
  const id = await addProduct();
  const shopper = await shopperWith([[id, 1]]);
  const repeats = () => Promise.all([0, 1, 2, 3].map((n) => checkOut(sameCookies(shopper, origin(n)), 200_000, "key")));
  const [first, ...others] = await Promise.all((await whileLocked(id, 4, repeats)).map((answer) => answer.json()));
  expect(first.total).toBe(200_000);
  expect(others).toEqual([first, first, first]);

  await shopper.postJson("/api/cart", { productId: id, quantity: 3 });
  expect(await (await checkOut(shopper, 600_000, "key")).json()).toEqual(first);
  expect([await stockOf(id), shopper.cookies.get("cart_count")]).toEqual([49, "3"]);

  await problemOf(checkOut(new Visitor(stack.edgeUrl), 200_000, "key"), 409);
  const stranger = await (await checkOut(await shopperWith([[id, 1]]), 200_000, "key")).json();
  expect(stranger.id).toBeGreaterThan(first.id);
});

test("a changed total or a short line stops the order whole, and leaves its key unused", async () => {
  const [plenty, scarce] = [await addProduct(), await addProduct()];
  const shopper = await shopperWith([plenty, scarce].map((id) => [id, 2]));
  await sql`UPDATE products SET stock = 1 WHERE id = ${scarce}`;
  expect(await problemOf(checkOut(shopper, 800_000, "key"), 409)).toMatchObject({ reason: "stock" });
  await sql`UPDATE products SET stock = 2, price = 150000 WHERE id = ${scarce}`;
  const cheaper = await problemOf(checkOut(shopper, 800_000, "key"), 409);
  expect(cheaper).toMatchObject({ reason: "total", cart: { total: 700_000 } });
  expect(await stockOf(plenty)).toBe(50);
  expect((await checkOut(shopper, 700_000, "key")).status).toBe(201);
});

test("other goods of the same total are not ordered by a request that names its lines", async () => {
  const [shown, swapped] = [await addProduct(), await addProduct()];
  const shopper = await shopperWith([[swapped, 1]]);
  const order = (productId: number) =>
    shopper.postJson("/api/checkout", {
      ...DELIVERY,
      expectedTotal: 200_000,
      expectedLines: [{ productId, quantity: 1, price: 200_000 }],
      idempotencyKey: "key",
    });
  expect(await problemOf(order(shown), 409)).toMatchObject({ reason: "lines" });
  expect((await order(swapped)).status).toBe(201);
});

test.each([
  ["insert", "not-placed"],
  ["commit", "unknown"],
] as const)("a 503 at the %s says that the order is %s", async (at, order) => {
  const id = await addProduct();
  await breakOrders(id, at);
  expect(await problemOf(checkOut(await shopperWith([[id, 1]]), 200_000), 503)).toMatchObject({ order });
});

test("cart, checkout and the price API agree at both ends of a sale", async () => {
  const id = await addProduct();
  const shopper = await shopperWith([[id, 1]]);
  async function expectPrice(price: number, not: number) {
    expect([(await livePrice(id)).price, (await cartOf(shopper)).total]).toEqual([price, price]);
    await problemOf(checkOut(shopper, not), 409);
  }
  const passing = (moment: string) =>
    sql`SELECT pg_sleep_until(${sql(moment)}) FROM sale_prices WHERE product_id = ${id}`;

  await sql`
    INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
    VALUES (${id}, 150000, now() + interval '1 hour', now() + interval '2 hours')`;
  await eventually(() => expectPrice(200_000, 150_000));
  await sql`UPDATE sale_prices SET starts_at = now() + interval '1.1 s' WHERE product_id = ${id}`;
  await passing("starts_at");
  await expectPrice(150_000, 200_000);

  // This checkout begins during the sale, and gets its lock after the end.
  const late = whileLocked(
    id,
    1,
    () => checkOut(shopper, 150_000),
    async () => {
      await sql`UPDATE sale_prices SET ends_at = now() + interval '1.1 s' WHERE product_id = ${id}`;
      await passing("ends_at");
    },
  );
  expect(await problemOf(late, 409)).toMatchObject({ reason: "total" });
  await expectPrice(200_000, 150_000);
});

test("an order opens for its owner alone, and outlives its product", async () => {
  const id = await addProduct({ name: "Lantern as it was" });
  const owner = await shopperWith([[id, 2]]);
  const orderId = await placeOrder(owner);
  await sql`DELETE FROM products WHERE id = ${id}`;
  expect(await (await owner.fetch(`/api/orders/${orderId}`)).json()).toMatchObject({
    ...DELIVERY,
    lines: [{ productId: id, name: "Lantern as it was", quantity: 2, price: 200_000 }],
  });
  for (const path of [`/orders/${orderId}`, `/don-hang/${orderId}`, `/api/orders/${orderId}`]) {
    expect(await (await owner.fetch(path)).text()).toContain("Lantern as it was");
    for (const other of [new Visitor(stack.edgeUrl), await shopperWith([[1, 1]])]) {
      const response = await other.fetch(path);
      expect(response.status).toBe(404);
      expect(await response.text()).not.toMatch(/Lantern as it was|Test Shopper/);
    }
  }
  expect((await owner.fetch("/orders/1e3")).status).toBe(400);
});

test.each([
  { name: "  " },
  { name: "x".repeat(101) },
  { phone: "call me" },
  { phone: 912345678 },
  { address: undefined },
  { address: "x".repeat(501) },
  { expectedTotal: 1.5 },
  { expectedTotal: undefined },
  { expectedLines: "[" },
  { saveAddress: "perhaps" },
  { idempotencyKey: undefined },
  { idempotencyKey: "k".repeat(256) },
])("bad input %# is a 400 that names the field", async (bad) => {
  const body = { ...DELIVERY, expectedTotal: 1, idempotencyKey: "key", ...bad };
  const { errors } = await problemOf(new Visitor(stack.edgeUrl).postJson("/api/checkout", body), 400);
  expect(errors).toMatchObject([{ field: Object.keys(bad)[0] }]);
});

test("the longest details survive a refused form, and stay out of its URL", async () => {
  const shopper = await shopperWith([[await addProduct(), 1]]);
  const typed = { name: "ễ".repeat(100), phone: "0912345678", address: "ộ".repeat(500) };
  const response = await shopper.postForm("/api/checkout", { ...typed, expectedTotal: "1", idempotencyKey: "key" });
  expect([response.status, response.headers.get("location")]).toEqual([303, "/cart?notice=total"]);
  expect(response.headers.get("set-cookie")?.length).toBeLessThan(4096);
  const html = await (await shopper.fetch("/cart?notice=total")).text();
  for (const value of Object.values(typed)) expect(html).toContain(value);
});
