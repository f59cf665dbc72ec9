import { buffer } from "node:stream/consumers";
import { strFromU8, unzipSync } from "fflate";
import Papa from "papaparse";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { seedOrders } from "@/bench/suites/orders";
import { writeOrders } from "@/lib/admin/orders/export";
import { linesToPack, markPaid, shipOrder } from "@/lib/admin/orders/fulfil";
import { allOrders, findOrders, type OrderQuery } from "@/lib/admin/orders/search";
import { claimOrdersByEmail, countOrdersByEmail } from "@/lib/checkout/orders/guest";
import { readHistory } from "@/lib/checkout/orders/history";
import { insertOrder } from "../support/orders";
import { startStores } from "../support/stores";

const { sql, stop } = await startStores();
afterAll(stop);
beforeEach(() => sql`TRUNCATE orders RESTART IDENTITY CASCADE`.then(() => {}));

const idsOf = async (query: OrderQuery) => (await findOrders(sql, query)).orders.map(({ id }) => id);

describe("search", () => {
  test("finds by number, name, e-mail address and phone, however they were typed", async () => {
    await insertOrder(sql, { name: "Nguyễn Văn Đức", phone: "0912 345 678", email: "Duc.N+shop@Example.com" });
    await insertOrder(sql, { name: "Trần Thị Hà", phone: "(+84) 98-765-4321", email: "o'ha%s@mail.test" });
    await insertOrder(sql, { name: "田中太郎", phone: "+1 212 555 0100 ext. 12" });
    const wanted = {
      1: ["1", "#1", "nguyen duc", "ĐỨC Nguy", "duc.n+shop@example.com", "duc.n+shop@", "@example.com", "0912345678"],
      2: [
        "hà",
        "o'ha%s@mail.test",
        "0987654321",
        "098.765.4321",
        "+84987654321",
        "0084 98 765 4321",
        "4321",
        "0987 65",
      ],
      3: ["田中", "(212) 555-0100", "+1 212 555 0100 ext. 12", "５５５０１００"],
    };
    for (const [id, queries] of Object.entries(wanted)) {
      for (const q of queries) expect(await idsOf({ q }), q).toEqual([Number(id)]);
    }
    const absent = [
      "4",
      "#5678",
      "nguyen ha",
      "0812345678",
      "n+shop@example.com",
      "%",
      "' | '*",
      "\\@\\",
      "9".repeat(254),
    ];
    for (const q of absent) expect(await idsOf({ q }), q).toEqual([]);
  });

  test("puts the order with the typed number before newer ones whose phone ends in it, and lists it once", async () => {
    await sql`ALTER TABLE orders ALTER id RESTART WITH 5678`;
    for (let count = 0; count < 27; count++) await insertOrder(sql);
    const first = await findOrders(sql, { q: "5678" });
    expect(first.orders.slice(0, 2).map(({ id }) => id)).toEqual([5678, 5704]);
    expect(await idsOf({ q: "5678", before: first.next as number })).toEqual([5679]);
    expect(await idsOf({ q: "5678", status: "cancelled" })).toEqual([]);
  });

  test("pages both ways through exactly the orders that match, across the index's blocks", async () => {
    for (const start of [16_340, 2_000_000_000]) {
      await sql.unsafe(`ALTER TABLE orders ALTER id RESTART WITH ${start}`);
      await sql`UPDATE orders SET owner = 'moved:' || id`;
      await seedOrders(sql, 120);
    }
    const everything = (await findOrders(sql, {}, 1000)).orders;
    expect(everything).toHaveLength(240);
    const queries: OrderQuery[] = [
      {},
      { q: "nguyen" },
      { status: "cancelled" },
      { status: "refunded" },
      { q: "nguyen", status: "shipped", paymentStatus: "paid" },
    ];
    for (const query of queries) {
      const wanted = everything
        .filter(({ name }) => !query.q || name.startsWith("Nguyễn"))
        .filter(({ status, paymentStatus }) => !query.status || [status, paymentStatus].includes(query.status))
        .filter(({ paymentStatus }) => !query.paymentStatus || paymentStatus === query.paymentStatus);
      const pages = [await findOrders(sql, query)];
      for (const { next } of pages) if (next) pages.push(await findOrders(sql, { ...query, before: next }));
      expect(wanted).not.toEqual([]);
      expect(pages.flatMap(({ orders }) => orders)).toEqual(wanted);
      for (const [at, { previous }] of pages.entries()) {
        expect(previous === null ? undefined : await findOrders(sql, { ...query, after: previous })).toEqual(
          pages[at - 1],
        );
      }
    }
  });
});

describe("an action at the desk", () => {
  test("happens once, however often it is asked for at once", async () => {
    const id = await insertOrder(sql, { email: "an@example.com" });
    await Promise.all([1, 2, 3].map(() => shipOrder(sql, id, "VN1", "Admin")));
    await Promise.all([1, 2, 3].map(() => markPaid(sql, id, "API token")));
    const order = await shipOrder(sql, id, "", "Admin");
    expect(order).toMatchObject({ status: "shipped", paymentStatus: "paid", tracking: "VN1" });
    expect(await readHistory(sql, order)).toMatchObject([
      { kind: "placed" },
      { kind: "shipped", note: "VN1", actor: "Admin" },
      { kind: "paid", amount: 100_000, actor: "API token" },
    ]);
    expect(await sql`SELECT kind FROM mail`).toEqual([{ kind: "shipped" }]);
    expect(await shipOrder(sql, id, "VN2", "Admin")).toMatchObject({ tracking: "VN2", shippedAt: order.shippedAt });
  });

  test("is refused, with the reason, where it makes no sense", async () => {
    const cancelled = await insertOrder(sql, { cancelledAt: new Date() });
    const unpaid = await insertOrder(sql, { payment: "card" });
    const refunded = await insertOrder(sql, { paidAt: new Date(), refunded: 100_000 });
    await expect(shipOrder(sql, cancelled, "", "")).rejects.toThrow("it is cancelled");
    await expect(shipOrder(sql, unpaid, "", "")).rejects.toThrow("has not arrived");
    await expect(shipOrder(sql, refunded, "", "")).rejects.toThrow("refunded in full");
    await expect(markPaid(sql, cancelled, "")).rejects.toThrow("it is cancelled");
    await expect(markPaid(sql, unpaid, "")).rejects.toThrow("paid by card");
    await expect(markPaid(sql, 99, "")).rejects.toThrow("no order 99");
    expect(await sql`SELECT FROM order_events`).toHaveLength(0);
  });
});

test("goods that were restocked are left off the packing slip", async () => {
  const order = await markPaid(sql, await insertOrder(sql), "");
  for (const wanted of [[{ sku: "HAT", quantity: 1 }], []]) {
    await sql`UPDATE order_lines SET restocked = restocked + 1`;
    expect(await linesToPack(sql, order)).toMatchObject(wanted);
  }
});

test("an export has every order that matches, and a shopper's formula stays text", async () => {
  await seedOrders(sql, 1100);
  const id = await insertOrder(sql, { name: "=1+1", address: 'a,"b"\nc', shipping: 30, tax: 7, total: 100_030 });
  const csv = await buffer(writeOrders("csv", allOrders(sql, {}), "UTC"));
  const { data } = Papa.parse<Record<string, string>>(csv.toString(), { header: true, skipEmptyLines: true });
  expect(new Set(data.map((row) => row.Order)).size).toBe(1101);
  expect(data[0]).toMatchObject({
    Order: String(id),
    Name: "'=1+1",
    Address: 'a,"b"\nc',
    Goods: "2 × Nón lá (Size: M) [HAT]",
    Subtotal: "100000",
    Delivery: "30",
    "Included tax": "7",
    Total: "100030",
  });
  const workbook = unzipSync(await buffer(writeOrders("xlsx", allOrders(sql, { q: `#${id}` }), "UTC")));
  const sheet = strFromU8(workbook["xl/worksheets/sheet1.xml"] as Uint8Array);
  expect([sheet.match(/<row /g)?.length, sheet.includes("<f>")]).toEqual([2, false]);
  expect(sheet).toMatch(/>=1\+1<\/t>.*>0912 345 678<\/t>/);
});

test("a verified address claims its guest orders from any browser, and nobody else's", async () => {
  const user = { id: "an", name: "An", email: "an@example.com", emailVerified: true };
  const session = { id: "", expiresAt: new Date(), user };
  const owners = ["guest:a", "guest:b", "forgotten:3", "user:an", "user:other"];
  for (const owner of owners)
    await insertOrder(sql, { owner, email: "An@example.com", idempotencyKey: owner === "user:an" ? "2" : "1" });
  await insertOrder(sql, { owner: "guest:c", email: "a.n@example.com" });
  const unverified = { ...user, emailVerified: false };
  expect([await countOrdersByEmail(sql, unverified), await countOrdersByEmail(sql, user)]).toEqual([0, 3]);
  expect(() => claimOrdersByEmail(sql, { ...session, user: unverified })).toThrow("Confirm");
  expect([await claimOrdersByEmail(sql, session), await claimOrdersByEmail(sql, session)]).toEqual([3, 0]);
  const after = await sql`SELECT owner FROM orders ORDER BY id`;
  expect(after.map(({ owner }) => owner)).toEqual([...Array(4).fill("user:an"), "user:other", "guest:c"]);
});
