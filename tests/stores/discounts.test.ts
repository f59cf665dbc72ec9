import { randomUUID } from "node:crypto";
import { afterAll, beforeEach, expect, test } from "vitest";
import { transaction } from "@/db/transaction";
import { addDiscount, editDiscount, newDiscount, removeDiscount } from "@/lib/admin/discounts/edit";
import { readDiscount } from "@/lib/admin/discounts/read";
import { markPaid } from "@/lib/admin/orders/fulfil";
import { addToCart, mergeCarts, updateCart } from "@/lib/checkout/cart/edit";
import { readCart } from "@/lib/checkout/cart/read";
import { guestOwner } from "@/lib/checkout/cart/shopper";
import { enterCode } from "@/lib/checkout/discounts/enter";
import { checkOut, checkoutRequest } from "@/lib/checkout/orders/checkout";
import { readOrder } from "@/lib/checkout/orders/read";
import { refundOrder } from "@/lib/checkout/orders/refund";
import { cancelUnpaidOrder } from "@/lib/checkout/orders/withdraw";
import { paymentUrl } from "@/lib/checkout/payments/session";
import { openCards, type PaymentServices } from "@/lib/checkout/payments/stripe";
import { paymentQueue } from "@/lib/checkout/payments/worker";
import { composeMail } from "@/lib/mail/compose";
import { parseInput } from "@/lib/platform/http/parse";
import { createLog } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings";
import { runDue } from "../support/queue";
import { addCategory, startStores } from "../support/stores";
import { StripeStandIn } from "../support/stripe";

const [{ sql, stop }, stripe] = await Promise.all([startStores(), StripeStandIn.start()]);
afterAll(() => stripe.stop());
afterAll(stop);
await addCategory(sql, 1);
await addCategory(sql, 2);
await sql`
  INSERT INTO products (id, sku, name, category_id, price, stock)
  SELECT id, id, 'P', CASE id WHEN 2 THEN 2 ELSE 1 END, 100000, NULL FROM generate_series(1, 12) id`;

const settings = readSettings(stripe.env);
const services: PaymentServices = {
  sql,
  writer: sql,
  write: (work) => transaction(sql, work),
  log: createLog("silent"),
  cards: await openCards(settings),
};

beforeEach(() => sql`TRUNCATE orders, mail, carts, discounts, delivery_zones, sign_in_failures CASCADE`);

const add = async (terms: object) => addDiscount(sql, parseInput(newDiscount, { code: "Tết", ...terms }));
const reasonOf = (work: Promise<unknown>) =>
  work.then(
    () => "accepted",
    (error) => error.fields?.reason ?? Promise.reject(error),
  );

/** A guest with these quantities by product id. */
async function guest(items: Record<number, number> = { 1: 1 }) {
  const token = randomUUID();
  const owner = guestOwner(token);
  for (const [id, quantity] of Object.entries(items)) await addToCart(sql, owner, { productId: +id, quantity });
  async function order(expectedTotal: number, more = {}) {
    const fields = { name: "A", phone: "0912 345 678", address: "B", idempotencyKey: randomUUID() };
    const request = checkoutRequest.parse({ ...fields, expectedTotal, ...more });
    const shopper = { session: null, sessionEnded: false, token };
    return readOrder(sql, "everyone", (await checkOut(services.write, services.log, shopper, request)).order.id);
  }
  return { owner, order, enter: (code = " tết\u200b") => enterCode(services, owner, code) };
}

async function guestWithCode(items?: Record<number, number>) {
  const shopper = await guest(items);
  await shopper.enter();
  return shopper;
}

test.for([true, false])("refunds of every unit come to what was paid (tax included: %s)", async (isIncluded) => {
  await sql`
    INSERT INTO delivery_zones (position, name, countries, methods, tax_rate, tax_included, needs_postcode, needs_email)
    VALUES (1, 'Z', '{}', '[{"name":"Post","charge":0,"freeFrom":null}]', 88750, ${isIncluded}, false, false)`;
  const discount = await add({ amount: 10_001, categories: [1] });
  const shopper = await guestWithCode({ 1: 3, 2: 1, 3: 3 });
  const total = isIncluded ? 689_999 : 751_236;
  const { id, lines } = await shopper.order(total, { country: "VN" });
  expect(lines.map(({ discount }) => discount)).toEqual([5001, undefined, 5000]);
  expect((await readCart(sql, shopper.owner)).code).toBeUndefined();
  expect(await readDiscount(sql, discount.id)).toMatchObject({ uses: 1, discounted: 10_001, takings: total });

  await editDiscount(sql, discount.id, { amount: 5 });
  await markPaid(sql, id, "Admin");
  const refund = (productId: number) =>
    refundOrder(services, id, { lines: [{ productId, quantity: 1 }], restock: false }, "Admin");
  expect((await refund(2)).refunded).toBe(isIncluded ? 100_000 : 108_875);
  for (const productId of [1, 3, 3, 1, 3, 1]) await refund(productId);
  expect((await sql`SELECT sum(worth)::int FROM refunds`)[0]?.sum).toBe(total);
  expect(await readDiscount(sql, discount.id)).toMatchObject({ uses: 1, takings: 0 });
});

test("of buyers who take the last uses at once, only that many get them", async () => {
  const { id } = await add({ percent: 10, maxUses: 2 });
  // Each buys another product, so that only the code makes them take turns.
  const buyers = await Promise.all(Array.from({ length: 12 }, (_, n) => guestWithCode({ [n + 1]: 1 })));
  const reasons = await Promise.all(buyers.map((buyer) => reasonOf(buyer.order(90_000))));
  expect(reasons.toSorted()).toEqual(["accepted", "accepted", ...Array(10).fill("discount")]);
  expect(await readDiscount(sql, id)).toMatchObject({ uses: 2, status: "spent" });
});

test("an unpaid card order holds a use against others, and gives it back when it lapses or is changed", async () => {
  await add({ percent: 10, maxUses: 1, oncePerShopper: true });
  const [first, second] = [await guestWithCode(), await guest()];
  const { id } = await first.order(90_000, { payment: "card" });
  expect(await reasonOf(second.enter())).toBe("codeSpent");
  await cancelUnpaidOrder(services, id, first.owner);
  await first.order(90_000, { payment: "card" });
  await addToCart(sql, first.owner, { productId: 1, quantity: 2 });
  await first.enter();
  await first.order(180_000, { payment: "card" });
  await sql`UPDATE card_payments SET check_at = now(), held_until = now() WHERE status = 'waiting'`;
  await runDue(paymentQueue(services));
  await second.enter();
  expect(await second.order(90_000)).toMatchObject({ discount: 10_000, discountCode: "TẾT" });
});

test("once a shopper goes by cart, mailbox and phone number", async () => {
  await add({ percent: 10, oncePerShopper: true });
  const first = await guestWithCode();
  await first.order(90_000, { email: "an@example.com" });
  expect(await reasonOf(first.enter())).toBe("codeUsed");
  const other = await guestWithCode();
  expect(await reasonOf(other.order(90_000, { phone: "+84 91-234-5678" }))).toBe("discountUsed");
  expect(await reasonOf(other.order(90_000, { phone: "0900000000", email: "A.n+x@example.com" }))).toBe("discountUsed");
  await other.order(90_000, { phone: "0900000000" });
  await (await guestWithCode()).order(90_000, { phone: "0900000001" });
});

test("checkout stops and says why when a code has ended or the cart is under its minimum", async () => {
  const { id } = await add({ percent: 10, minTotal: 200_000 });
  const shopper = await guestWithCode({ 1: 2 });
  await updateCart(sql, shopper.owner, { productId: 1, quantity: 1 });
  await expect(shopper.order(180_000)).rejects.toThrow("needs goods worth ₫200,000");
  await updateCart(sql, shopper.owner, { productId: 1, quantity: 2 });
  await editDiscount(sql, id, { endsAt: "now" });
  await expect(shopper.order(180_000)).rejects.toThrow("This code has ended. The total is now 200000.");
  expect(await shopper.order(200_000)).toMatchObject({ discount: 0, discountCode: "" });
});

test("an order that costs nothing is paid at once, and one under Stripe's minimum is paid in cash", async () => {
  const { id } = await add({ amount: 500_000 });
  const free = await (await guestWithCode()).order(0, { payment: "card" });
  expect(free).toMatchObject({ discount: 100_000, paymentStatus: "paid" });
  expect(await paymentUrl(services, free.id)).toBeUndefined();
  await editDiscount(sql, id, { amount: 99_000 });
  const shopper = await guestWithCode();
  expect(await reasonOf(shopper.order(1000, { payment: "card" }))).toBe("cardAmount");
  expect(await shopper.order(1000)).toMatchObject({ discount: 99_000, paymentStatus: "unpaid" });
});

test("Stripe's page and the mail have the order's amounts", async () => {
  await add({ percent: 12.5 });
  const { id } = await (await guestWithCode()).order(87_500, { payment: "card" });
  expect(stripe.sessionAt(await paymentUrl(services, id)).amount_total).toBe(87_500);
  const mail = { kind: "confirmation", locale: "en", orderId: id } as Parameters<typeof composeMail>[1];
  const { paragraphs } = await composeMail({ sql, settings, accounts: { linkSecret: "secret" } }, mail);
  expect(paragraphs).toContain("Subtotal: ₫100,000\nDiscount (TẾT): −₫12,500\nTotal: ₫87,500 (Card)");
});

test("a refused code leaves the cart's own, which follows its shopper into an account", async () => {
  await add({ percent: 10 });
  const refused = {
    codeEarly: { startsAt: "2099-01-01" },
    codeMinimum: { minTotal: 100_001 },
    codeGoods: { categories: [2] },
  };
  const shopper = await guestWithCode();
  for (const [code, terms] of Object.entries(refused)) {
    await add({ code, percent: 50, ...terms });
    expect(await reasonOf(shopper.enter(code))).toBe(code);
  }
  await mergeCarts(sql, shopper.owner, "user:1");
  expect((await readCart(sql, "user:1")).saving).toMatchObject({ discountCode: "TẾT", discount: 10_000 });
  expect((await enterCode(services, "user:1", "")).code).toBeUndefined();
});

test("guesses are bounded for a cart and for an address, and right codes are not counted", async () => {
  await add({ percent: 10 });
  const shopper = await guest();
  for (let n = 0; n < 25; n++) await shopper.enter();
  const wrong = async (count: number, ownerOf: (n: number) => string) => {
    const tries = Array.from({ length: count }, (_, n) => reasonOf(enterCode(services, ownerOf(n), `GUESS${n}`)));
    return (await Promise.all(tries)).filter((reason) => reason === "codeUnknown").length;
  };
  expect(await wrong(25, () => shopper.owner)).toBe(20);
  expect(await reasonOf(shopper.enter())).toBe("throttled");
  expect(await wrong(90, (n) => `guest:${n}`)).toBe(80);
});

test("terms that make no sense, a taken code and an unseen edit are refused", async () => {
  await sql`UPDATE shop_settings SET time_zone = 'Asia/Ho_Chi_Minh'`;
  const { id, ...added } = await add({ percent: 8.29, startsAt: "2027-01-30", endsAt: "2027-01-31" });
  expect(added).toMatchObject({ code: "TẾT", percent: 8.29, endsAt: "2027-02-01T00:00:00+07:00", categories: null });
  const bad: [object, string][] = [
    [{ percent: 5 }, "already a code TẾT"],
    [{}, "exactly one"],
    [{ percent: 5, freeShipping: true }, "exactly one"],
    [{ percent: 101 }, "percent: must be"],
    [{ percent: 5, maxUse: 1 }, "maxUse"],
    [{ percent: 5, code: "a/b" }, "code: must be"],
    [{ percent: 5, categories: ["none"] }, 'no category "none"'],
    [{ percent: 5, startsAt: "31/01/2027" }, "is not a date"],
    [{ percent: 5, startsAt: "2027-02-02", endsAt: "2027-01-31" }, "after the start"],
  ];
  for (const [terms, cause] of bad) await expect(add(terms)).rejects.toThrow(cause);
  await editDiscount(sql, id, { startsAt: null, endsAt: null });
  await expect(editDiscount(sql, id, { percent: 5, was: { percent: 10 } })).rejects.toThrow("has changed");
  await (await guestWithCode()).order(91_710);
  await expect(removeDiscount(sql, id)).rejects.toThrow("End it instead");
});
