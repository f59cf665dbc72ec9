import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { strFromU8, unzipSync } from "fflate";
import Papa from "papaparse";
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { seedOrders } from "@/bench/suites/orders";
import { transaction } from "@/db/transaction";
import { correction, correctOrder } from "@/lib/admin/orders/correct";
import { writeOrders } from "@/lib/admin/orders/export";
import { linesToPack, markPaid, markReturned, shipOrder } from "@/lib/admin/orders/fulfil";
import { type OrderQuery, periodOf } from "@/lib/admin/orders/query";
import { allOrders, findOrders } from "@/lib/admin/orders/search";
import { readTakings } from "@/lib/admin/orders/takings";
import { claimOrdersByEmail, countOrdersByEmail } from "@/lib/checkout/orders/guest";
import { readHistory, recordEvent } from "@/lib/checkout/orders/history";
import { openOrder, orderKey } from "@/lib/checkout/orders/link";
import { readOrder } from "@/lib/checkout/orders/read";
import type { Write } from "@/lib/platform/stores";
import { writeWorkbook } from "@/lib/spreadsheets/xlsx/write";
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
        "8765",
        "76.54.3",
      ],
      3: ["田中", "(212) 555-0100", "+1 212 555 0100 ext. 12", "５５５０１００", "2555"],
    };
    for (const [id, queries] of Object.entries(wanted)) {
      for (const q of queries) expect(await idsOf({ q }), q).toEqual([Number(id)]);
    }
    const absent = [
      "4",
      "#5678",
      "nguyen ha",
      "0812345678",
      "345",
      "3457",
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
      { period: { since: everything[100].placedAt, until: everything[30].placedAt } },
      { q: "nguyen", status: "shipped", paymentStatus: "paid" },
    ];
    for (const query of queries) {
      const wanted = everything
        .filter(({ placedAt }) => !query.period || (placedAt >= query.period.since && placedAt < query.period.until))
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

describe("takings", () => {
  const during = (query: OrderQuery, timeZone = "America/New_York") => ({
    ...query,
    period: periodOf(query, timeZone),
  });
  const exported = async (query: OrderQuery) => {
    const csv = await buffer(writeOrders("csv", allOrders(sql, query), "America/New_York"));
    return Papa.parse<Record<string, string>>(csv.toString(), { header: true, skipEmptyLines: true }).data;
  };

  test("the list, the totals, the days and the export agree, on the shop's clock and across its changes", async () => {
    // New York's 14 March has 23 hours.
    const times = ["14T04:59:59.999", "14T05:00", "15T03:59:59.999", "15T04:00", "16T04:00", "14T12:00"];
    const more = [
      {},
      { tax: 7 },
      { paidAt: new Date(), refunded: 50 },
      { name: "Lan" },
      {},
      { cancelledAt: new Date() },
    ];
    for (const [at, time] of times.entries()) {
      await insertOrder(sql, { placedAt: new Date(`2027-03-${time}Z`), total: 100 * 2 ** at, ...more[at] });
    }
    const days = { from: "2027-03-14", to: "2027-03-15" };
    expect(await idsOf(during(days))).toEqual([6, 4, 3, 2]);
    expect(await readTakings(sql, during(days))).toMatchObject({
      totals: { count: 3, total: 1400, tax: 7, refunded: 50, unpaid: 1000 },
      days: [
        { date: "2027-03-14", count: 2, total: 600 },
        { date: "2027-03-15", count: 1, total: 800 },
      ],
    });
    expect(await exported(during({ ...days, status: "cancelled" }))).toMatchObject([
      { Order: "6", Placed: "2027-03-14T08:00:00-04:00" },
    ]);
    expect(await exported({})).toHaveLength(6);

    await sql`UPDATE orders SET dispute = 'open' WHERE id IN (1, 4)`;
    const cases: [OrderQuery, number][] = [
      [during(days), 1400],
      [during(days, "Asia/Ho_Chi_Minh"), 1500],
      [during({ to: "2027-03-14" }), 700],
      [during({ from: "2027-03-15" }), 2400],
      [during({ from: "2020-01-01", to: "2030-01-01" }), 3100],
      [during({ from: "2027-04-01", to: "2027-04-01" }), 0],
      [during({ ...days, q: "lan" }), 800],
      [during({ ...days, q: "#2" }), 200],
      [during({ ...days, q: "#5" }), 0],
      [during({ ...days, paymentStatus: "paid" }), 400],
      [during({ ...days, status: "unpaid" }), 200],
      [during({ ...days, paymentStatus: "disputed" }), 800],
      [{ status: "placed" }, 3100],
    ];
    for (const [query, total] of cases) {
      const sums = [
        (await readTakings(sql, query))?.totals.total,
        (await exported(query)).reduce((sum, row) => sum + +row.Total, 0),
      ];
      expect(sums, JSON.stringify(query)).toEqual([total, total]);
    }
    expect(() => during({ from: days.to, to: days.from })).toThrow("must not be before");
  });

  test("a day starts when the clock does, even if it skips midnight", () => {
    const period = periodOf({ from: "2026-09-06", to: "2026-09-06" }, "America/Santiago");
    expect(period).toMatchObject({ since: new Date("2026-09-06T04:00Z"), until: new Date("2026-09-07T03:00Z") });
  });

  test("a large shop sums only chosen days", async () => {
    await insertOrder(sql);
    await sql`ALTER TABLE orders ALTER id RESTART WITH 60000`;
    await insertOrder(sql);
    expect(await readTakings(sql, {})).toBeNull();
    expect(await readTakings(sql, during({ from: "2020-01-01" }))).toMatchObject({ totals: { count: 2 } });
  });

  test("a workbook's times are date cells on the shop's clock, and its columns go on after Z", async () => {
    const sheetOf = async (bytes: AsyncIterable<Uint8Array>) =>
      strFromU8(unzipSync(await buffer(bytes))["xl/worksheets/sheet1.xml"]);
    await insertOrder(sql, { placedAt: new Date("2026-12-31T23:00Z") });
    expect(await sheetOf(writeOrders("xlsx", allOrders(sql, {}), "Asia/Ho_Chi_Minh"))).toContain(
      '<c r="B2" s="5"><v>46388.25</v>',
    );
    expect(await sheetOf(writeWorkbook([], Readable.from([[Array(28).fill(1)]])))).toMatch(/"Z1".*"AA1".*"AB1"/);
  });
});

describe("a correction", () => {
  const correct = (id: number, body: object) => correctOrder(sql, id, correction.parse(body), "Admin");
  const mails = async () =>
    (await sql`SELECT concat_ws(' ', kind, recipient, status) FROM mail ORDER BY id`.values()).flat();

  test("changes only what it names, once, and not over a change that its sender has not seen", async () => {
    const id = await insertOrder(sql, { email: "an@example.com", postcode: "10000" });
    const edit = { phone: "0987 654 321", postcode: "", was: { phone: "0912 345 678" } };
    const [order] = await Promise.all([correct(id, edit), correct(id, edit)]);
    expect(order).toMatchObject({ phone: edit.phone, postcode: "", email: "an@example.com" });
    expect((await readHistory(sql, order)).slice(1)).toMatchObject([
      { kind: "corrected", note: "phone was “0912 345 678”, postcode was “10000”" },
    ]);
    expect([await idsOf({ q: "7654" }), await mails()]).toEqual([[id], []]);
    await expect(correct(id, { ...edit, phone: "0900 000 000" })).rejects.toThrow("has changed");
    for (const body of [
      { email: "an@gmail" },
      { address: " " },
      { country: "US" },
      { total: 1 },
      { tracking: "VN1" },
    ]) {
      expect(correction.safeParse(body).success, JSON.stringify(body)).toBe(false);
    }
  });

  test("clears no field that the order's zone needs, and asks for none that the order never had", async () => {
    onTestFinished(() => sql`TRUNCATE delivery_zones`.then(() => {}));
    await sql`
      INSERT INTO delivery_zones (position, name, countries, methods, tax_rate, tax_included, needs_postcode, needs_email)
      VALUES (0, 'US', '{US}', '[{"name":"Post","charge":0,"freeFrom":null}]', 0, false, true, true)`;
    const id = await insertOrder(sql, { country: "US", email: "an@example.com", postcode: "10000" });
    await expect(correct(id, { email: "", postcode: "" })).rejects.toMatchObject({
      status: 400,
      fields: { errors: [{ field: "email" }, { field: "postcode" }] },
    });
    const older = await insertOrder(sql, { country: "US" });
    expect(await correct(older, { name: "An", email: "" })).toMatchObject({ name: "An" });
  });

  test("of the e-mail address sends what bounced to the new one, which gets one confirmation", async () => {
    const id = await insertOrder(sql, { email: "a@example.com" });
    await transaction(sql, (tx) => recordEvent(tx, id, { kind: "placed" }));
    await sql`UPDATE mail SET status = 'failed', error = '550'`;
    await correct(id, { email: "b@example.com" });
    expect(await mails()).toEqual(["newOrder failed", "confirmation b@example.com queued"]);
    await sql`UPDATE mail SET status = 'sent'`;
    await correct(id, { email: "c@example.com" });
    expect((await mails()).slice(2)).toEqual(["confirmation c@example.com queued"]);
    await correct(id, { email: "" });
    expect((await mails()).slice(2)).toEqual([]);
  });

  test("of the e-mail address leaves no kept mail that could be sent to the old one", async () => {
    const id = await insertOrder(sql, { email: "a@example.com" });
    await shipOrder(sql, id, "VN1", "Admin");
    await sql`UPDATE mail SET status = 'kept'`;
    await correct(id, { email: "b@example.com" });
    expect(await mails()).toEqual(["shipped b@example.com kept"]);
  });

  test("of the e-mail address ends the link that went to the wrong one", async () => {
    const id = await insertOrder(sql, { email: "wrong@example.com" });
    const keyFor = async (recipient) => orderKey(sql, "secret", await readOrder(sql, "everyone", id), recipient);
    const open = (key) => openOrder(sql, "secret", { owners: [], key }, id);
    const mailed = await keyFor("wrong@example.com");
    await correct(id, { phone: "0987 654 321" });
    expect((await open(mailed)).isOwner).toBe(false);
    await correct(id, { email: "right@example.com" });
    await expect(open(mailed)).rejects.toThrow("There is no order");
    await expect(open(await keyFor("wrong@example.com"))).rejects.toThrow("There is no order");
    expect((await open(await keyFor("right@example.com"))).order.id).toBe(id);
  });

  test("after shipping clears the tracking number without a mail, and leaves the address", async () => {
    const id = await insertOrder(sql, { email: "a@example.com" });
    await shipOrder(sql, id, "VN1", "Admin");
    await expect(correct(id, { address: "Elsewhere" })).rejects.toThrow("is shipped");
    expect(await correct(id, { tracking: "", email: "b@example.com" })).toMatchObject({
      tracking: "",
      status: "shipped",
    });
    expect(await mails()).toEqual(["shipped b@example.com queued"]);
  });
});

describe("an action at the desk", () => {
  test("closes an unpaid parcel that came back, once, and no other order", async () => {
    const write: Write = (work) => transaction(sql, work);
    const [back, paid, unsent] = [
      await insertOrder(sql, { shippedAt: new Date() }),
      await insertOrder(sql, { shippedAt: new Date(), paidAt: new Date() }),
      await insertOrder(sql),
    ];
    const [order] = await Promise.all([1, 2].map(() => markReturned(write, back, "Admin")));
    expect([order.status, await linesToPack(sql, order)]).toEqual(["cancelled", []]);
    expect(await sql`SELECT kind FROM order_events`).toEqual([{ kind: "cancelled" }]);
    await expect(markPaid(sql, back, "")).rejects.toThrow("cancelled");
    await expect(markReturned(write, paid, "")).rejects.toThrow("has been paid");
    await expect(markReturned(write, unsent, "")).rejects.toThrow("not been shipped");
  });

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
  const id = await insertOrder(sql, {
    name: "=1+1",
    address: 'a,"b"\nc',
    shipping: 30,
    tax: 7,
    discount: 10,
    discountCode: "TET",
    total: 100_020,
  });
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
    Discount: "10",
    "Discount code": "TET",
    Total: "100020",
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
