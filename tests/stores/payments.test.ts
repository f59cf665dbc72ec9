import { randomUUID } from "node:crypto";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { transaction } from "@/db/transaction";
import { correctOrder } from "@/lib/admin/orders/correct";
import { linesToPack, shipOrder } from "@/lib/admin/orders/fulfil";
import { findOrders } from "@/lib/admin/orders/search";
import { readCart } from "@/lib/checkout/cart/read";
import { cancelOrder } from "@/lib/checkout/orders/cancel";
import { readOrder } from "@/lib/checkout/orders/read";
import { refundOrder } from "@/lib/checkout/orders/refund";
import { refundRequest } from "@/lib/checkout/orders/refund-plan";
import { cancelUnpaidOrder } from "@/lib/checkout/orders/withdraw";
import { checkDisputes } from "@/lib/checkout/payments/disputes";
import { listRefunds, listRefundsToWatch } from "@/lib/checkout/payments/read";
import { chooseCash, holdForCard, paymentUrl } from "@/lib/checkout/payments/session";
import { type Cards, openCards, type PaymentServices } from "@/lib/checkout/payments/stripe";
import { readCardWarnings } from "@/lib/checkout/payments/trouble";
import { receiveEvent } from "@/lib/checkout/payments/webhook";
import { paymentQueue, refundQueue } from "@/lib/checkout/payments/worker";
import { createLog } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings";
import { allEnded, runDue } from "../support/queue";
import { addCategory, startStores } from "../support/stores";
import {
  type Refund,
  type Session,
  type StripeEvent,
  StripeStandIn,
  stripeError,
  type Trouble,
} from "../support/stripe";

const [{ sql, stop }, stripe] = await Promise.all([startStores(), StripeStandIn.start()]);
afterAll(() => stripe.stop());
afterAll(stop);
await addCategory(sql, 1);

const cards = (await openCards(readSettings(stripe.env))) as Cards;
const services: PaymentServices = {
  sql,
  writer: sql,
  write: (work) => transaction(sql, work),
  log: createLog("silent"),
  cards,
};

const wrongKey = {
  ...services,
  cards: await openCards(readSettings({ ...stripe.env, STRIPE_SECRET_KEY: "sk_test_x" })),
};

const TOTAL = 400_000;
/** The SDK does not retry this error, which saves the tests its pause. */
const AWAY = stripeError(429, "Too many requests.", "rate_limit");

beforeEach(async () => {
  stripe.before = () => undefined;
  stripe.refunds.length = 0;
  await sql`TRUNCATE orders, mail, carts CASCADE`;
  await sql`DELETE FROM products`;
  await sql`
    INSERT INTO products (id, sku, name, category_id, price, stock)
    VALUES (1, 'counted', 'P', 1, 100000, 7), (2, 'uncounted', 'P', 1, 100000, NULL)`;
});

/** An order that has taken 3 of a stock of 10, and one of a product whose stock is not counted. */
function place(payment = "card", total = TOTAL): Promise<number> {
  return services.write(async (tx) => {
    const [{ id }] = await tx<[{ id: number }]>`
      INSERT INTO orders (owner, idempotency_key, name, phone, address, email, total, payment)
      VALUES ('guest:', ${randomUUID()}, 'N', '0', 'A', 'shopper@example.com', ${total}, ${payment}) RETURNING id`;
    await tx`
      INSERT INTO order_lines (order_id, position, product_id, sku, name, quantity, price)
      VALUES (${id}, 0, 1, 'counted', 'P', 3, 100000), (${id}, 1, 2, 'uncounted', 'P', 1, 100000)`;
    if (payment === "card") await holdForCard(tx, { id, total });
    return id;
  });
}

async function startPaying(): Promise<{ id: number; session: Session }> {
  const id = await place();
  return { id, session: stripe.sessionAt(await paymentUrl(services, id)) };
}

async function paidOrder(): Promise<{ id: number; session: Session }> {
  const order = await startPaying();
  stripe.pay(order.session);
  await deliver();
  return order;
}

function deliver(event = stripe.events.at(-1) as StripeEvent, options = {}): Promise<void> {
  const [body, signature] = stripe.sign(event, options);
  return receiveEvent(services, Buffer.from(body), signature);
}

async function sweep({ isHoldOver = false, by = services } = {}): Promise<void> {
  await sql`UPDATE card_payments SET check_at = now() WHERE check_at IS NOT NULL`;
  if (isHoldOver) await sql`UPDATE card_payments SET held_until = now()`;
  await allEnded([runDue(paymentQueue(by)), runDue(paymentQueue(by))]);
}

async function send(): Promise<void> {
  await sql`UPDATE refunds SET send_at = now()`;
  await allEnded([runDue(refundQueue(services)), runDue(refundQueue(services))]);
}

const refund = (id: number, request: object) => refundOrder(services, id, refundRequest.parse(request), "Admin");
const cancel = (id: number) => cancelOrder(services, id, "Admin");
const thrice = <T>(act: () => Promise<T>): Promise<T[]> => allEnded([act(), act(), act()]);

/** An order's state in a few words, the counted product's stock, and the mail that the shopper has been sent. */
async function stateOf(id: number): Promise<[string, number, string[]]> {
  const { status, payment, paymentStatus } = await readOrder(sql, "everyone", id);
  const [counted, uncounted] = await sql`SELECT stock FROM products ORDER BY id`;
  expect(uncounted?.stock).toBeNull();
  const mail = await sql`SELECT kind FROM mail WHERE recipient = 'shopper@example.com' ORDER BY id`;
  return [`${status} ${payment} ${paymentStatus}`, counted?.stock, mail.map(({ kind }) => kind)];
}

const notices = async () =>
  (await sql`SELECT kind FROM mail WHERE recipient IS NULL ORDER BY id`).map(({ kind }) => kind);

const WAITING = ["placed card unpaid", 7, []];
const PAID = ["placed card paid", 7, ["confirmation"]];
const LAPSED = ["cancelled card unpaid", 10, []];
const CASH = ["placed cash unpaid", 7, ["confirmation"]];

describe("paying", () => {
  test("tabs and retries share one session for the order's total, and no other stays open", async () => {
    const id = await place();
    const urls = await thrice(() => paymentUrl(services, id));
    const open = [...stripe.sessions.values()].filter((s) => s.metadata?.order === String(id) && s.status === "open");
    expect(open).toMatchObject([{ amount_total: TOTAL, currency: "vnd" }]);
    expect(new Set(urls)).toEqual(new Set([open[0]?.url]));
    for (const event of stripe.events) await deliver(event);
    expect(await stateOf(id)).toEqual(WAITING);
  });

  test("events that come many times and out of order make one payment and one mail", async () => {
    const { id, session } = await startPaying();
    stripe.pay(session);
    await Promise.all([thrice(deliver), sweep()]);
    await deliver(stripe.emit("checkout.session.expired", { ...session, status: "expired", payment_status: "unpaid" }));
    await sweep({ isHoldOver: true });
    expect(await stateOf(id)).toEqual(PAID);
    expect([await paymentUrl(services, id), await listRefunds(sql, id)]).toEqual([undefined, []]);
  });

  test.for([false, true])("the sweep finds a payment whose event never came (hold over: %s)", async (isHoldOver) => {
    const { id, session } = await startPaying();
    await sweep();
    expect(await stateOf(id)).toEqual(WAITING);
    stripe.pay(session);
    await sweep({ isHoldOver });
    expect(await stateOf(id)).toEqual(PAID);
  });

  test("an order without an e-mail address takes the one that was typed at Stripe", async () => {
    const { id, session } = await startPaying();
    await sql`UPDATE orders SET email = ''`;
    stripe.pay(Object.assign(session, { customer_details: { email: "shopper@example.com" } }));
    await deliver();
    expect(await stateOf(id)).toEqual(PAID);
  });

  test("a corrected e-mail address outlasts the old one on Stripe's page", async () => {
    const { id, session } = await startPaying();
    await correctOrder(sql, id, { email: "right@example.com" }, "Admin");
    stripe.pay(Object.assign(session, { customer_details: { email: "shopper@example.com" } }));
    await deliver();
    expect(await readOrder(sql, "everyone", id)).toMatchObject({ paymentStatus: "paid", email: "right@example.com" });
    expect(await sql`SELECT recipient FROM mail WHERE kind = 'confirmation'`).toEqual([
      { recipient: "right@example.com" },
    ]);
  });

  test("an event with a wrong or an old signature is refused", async () => {
    const { id, session } = await startPaying();
    stripe.pay(session);
    for (const options of [{ secret: "whsec_other" }, { timestamp: Math.floor(Date.now() / 1000) - 3600 }]) {
      await expect(deliver(undefined, options)).rejects.toMatchObject({ status: 400 });
    }
    expect(await stateOf(id)).toEqual(WAITING);
  });

  test.for([
    ["checkout.session.async_payment_succeeded", "paid", PAID],
    ["checkout.session.async_payment_failed", "unpaid", LAPSED],
  ] as const)("a session that is complete but unpaid waits for %s", async ([type, payment_status, state]) => {
    const { id, session } = await startPaying();
    stripe.pay(session, "unpaid");
    await deliver();
    expect(await stateOf(id)).toEqual(WAITING);
    await deliver(stripe.emit(type, { ...session, payment_status }));
    expect(await stateOf(id)).toEqual(state);
  });

  test("a total under Stripe's minimum places no order, and Stripe's own refusal is passed on", async () => {
    const refused = { status: 409, fields: { reason: "cardAmount" } };
    await expect(place("card", 5000)).rejects.toMatchObject(refused);
    expect(await sql`SELECT FROM orders`).toHaveLength(0);
    stripe.before = () => stripeError(400, "Too small.", "amount_too_small");
    await expect(paymentUrl(services, await place())).rejects.toMatchObject(refused);
  });

  test("an address that Stripe will not take is left for its own page to ask", async () => {
    const id = await place();
    await sql`UPDATE orders SET email = 'ann@gmail'`;
    expect(await paymentUrl(services, id)).toContain(stripe.url);
  });

  test.for([
    ["a wrong key", wrongKey, "Invalid API key."],
    ["an account that cannot charge", services, "Not activated."],
  ] as const)("%s is no outage, and the admin is told once", async ([, shop, cause]) => {
    const id = await place();
    if (shop === services) stripe.before = () => stripeError(400, cause);
    await thrice(() => expect(paymentUrl(shop, id)).rejects.toMatchObject({ fields: { reason: "cardsRefused" } }));
    expect([await notices(), (await readCardWarnings(sql)).trouble?.note]).toEqual([
      ["cardTrouble"],
      expect.stringContaining(cause),
    ]);
    stripe.before = () => undefined;
    await startPaying();
    expect((await readCardWarnings(sql)).trouble).toBeNull();
  });

  test.for([null, {}, { type: "refund.created", data: { object: null } }])("a signed %j is a bad request", (event) =>
    expect(deliver(event as StripeEvent)).rejects.toMatchObject({ status: 400 }),
  );

  test("no transaction is open during a call to Stripe", async () => {
    const open: number[] = [];
    stripe.before = async () =>
      void open.push((await sql`SELECT FROM pg_stat_activity WHERE state = 'idle in transaction'`).count);
    const { id, session } = await startPaying();
    stripe.pay(session);
    await cancel(id);
    await runDue(refundQueue(services));
    expect(open).toEqual([0, 0, 0, 0]);
  });
});

describe("not paying", () => {
  test("stock returns once, and only after the session has been expired", async () => {
    const { id, session } = await startPaying();
    stripe.before = () => AWAY;
    await expect(sweep({ isHoldOver: true })).rejects.toThrow();
    await expect(cancel(id)).rejects.toMatchObject({ status: 503 });
    expect(await stateOf(id)).toEqual(WAITING);

    stripe.before = () => undefined;
    await sweep();
    expect([session.status, await stateOf(id)]).toEqual(["expired", LAPSED]);
    await Promise.all([thrice(deliver), cancel(id), sweep()]);
    expect(await stateOf(id)).toEqual(LAPSED);
    expect(await sql`SELECT FROM card_payments WHERE check_at IS NOT NULL`).toHaveLength(0);
  });

  test.for([{ ...services, cards: undefined }, wrongKey])("a hold ends without a key that works (%#)", async (by) => {
    const { id, session } = await startPaying();
    await sweep({ isHoldOver: true, by }).catch(() => {});
    expect([await stateOf(id), await notices()]).toEqual([LAPSED, ["cardTrouble"]]);
    stripe.pay(session);
    await sweep();
    await send();
    expect(stripe.kept(session)).toBe(0);
  });

  test("a shopper takes an unpaid order back into the cart once, but not a paid one", async () => {
    const { id, session } = await startPaying();
    await thrice(() => cancelUnpaidOrder(services, id, "guest:"));
    expect([stripe.pay(session), await stateOf(id)]).toEqual([false, LAPSED]);
    expect((await readCart(sql, "guest:")).lines.map(({ quantity }) => quantity)).toEqual([3, 1]);

    const paid = await startPaying();
    stripe.pay(paid.session);
    await expect(cancelUnpaidOrder(services, paid.id, "other")).rejects.toMatchObject({ status: 409 });
    expect([(await stateOf(paid.id))[0], (await readCart(sql, "other")).lines]).toEqual([PAID[0], []]);
  });

  test("an order that never got a session lapses too", async () => {
    const id = await place();
    await sweep({ isHoldOver: true });
    expect(await stateOf(id)).toEqual(LAPSED);
  });

  test("a session that is made while its order is cancelled is never given out", async () => {
    const id = await place();
    stripe.before = async (call) => void (call.endsWith("/sessions") && (await cancel(id)));
    expect(await paymentUrl(services, id)).toBeUndefined();
    expect(await stateOf(id)).toEqual(LAPSED);
  });

  test("choosing cash closes the session and keeps the goods, even if the expiry's event comes first", async () => {
    const { id, session } = await startPaying();
    stripe.before = async () => void (stripe.expire(session) && (await deliver()));
    await thrice(() => chooseCash(services, id));
    await sweep({ isHoldOver: true });
    expect([stripe.pay(session), await stateOf(id)]).toEqual([false, CASH]);
  });

  test("a choice of cash that Stripe did not answer is finished by the sweep", async () => {
    const { id, session } = await startPaying();
    stripe.before = () => AWAY;
    await expect(chooseCash(services, id)).rejects.toMatchObject({ status: 503 });
    stripe.before = () => undefined;
    await sweep();
    expect([session.status, await stateOf(id)]).toEqual(["expired", CASH]);
  });

  test("choosing cash after paying in another tab leaves the order paid by card", async () => {
    const { id, session } = await startPaying();
    stripe.pay(session);
    await chooseCash(services, id);
    expect(await stateOf(id)).toEqual(PAID);
  });
});

describe("stray payments", () => {
  async function expectRefunded(session: Session, orderId: number | null): Promise<void> {
    await thrice(deliver);
    await send();
    expect([stripe.refunds.length, stripe.kept(session)]).toEqual([1, 0]);
    expect(await listRefundsToWatch(sql)).toMatchObject([{ orderId, stray: true, status: "succeeded" }]);
  }

  test.for([{ amount_total: TOTAL - 1 }, { currency: "usd" }])("%o pays for nothing", async (wrong) => {
    const { id, session } = await startPaying();
    stripe.pay(Object.assign(session, wrong));
    await expectRefunded(session, id);
    expect(await stateOf(id)).toEqual(LAPSED);
  });

  test("money that arrives after the goods have gone back is refunded, and the shop is told", async () => {
    const { id, session } = await startPaying();
    stripe.pay(session, "unpaid");
    await sweep({ isHoldOver: true });
    stripe.emit("checkout.session.async_payment_succeeded", Object.assign(session, { payment_status: "paid" }));
    await expectRefunded(session, id);
    expect(await stateOf(id)).toEqual(LAPSED);
    expect(await sql`SELECT kind FROM mail`).toEqual([{ kind: "strayPayment" }]);
  });

  test("a second payment for one order is refunded", async () => {
    const { id, session } = await paidOrder();
    const second: Session = { ...session, id: "cs_second", status: "open" };
    stripe.sessions.set(second.id, second);
    stripe.pay(second);
    await expectRefunded(second, id);
    expect([stripe.kept(session), await stateOf(id)]).toEqual([TOTAL, PAID]);
  });

  test("a payment whose order is gone is refunded, and another shop's is left alone", async () => {
    const { session } = await startPaying();
    await sql`DELETE FROM orders`;
    const other = { id: "cs_other", payment_intent: "pi_other", metadata: { shop: "https://other.example" } };
    await deliver(stripe.emit("checkout.session.completed", { ...session, ...other, payment_status: "paid" }));
    stripe.pay(session);
    await expectRefunded(session, null);
  });
});

describe("disputes", () => {
  const found = async (paymentStatus: "paid" | "disputed") =>
    (await findOrders(sql, { paymentStatus })).orders.map(({ id }) => id);

  test("an order is neither shipped nor refunded until its dispute is won, in whatever order the news comes", async () => {
    const other = await paidOrder();
    const { id, session } = await startPaying();
    stripe.pay(session);
    const dispute = stripe.dispute(session);
    const opened = stripe.events.at(-1);
    await thrice(deliver);
    await sweep();
    await expect(shipOrder(sql, id, "", "")).rejects.toThrow("disputed");
    await expect(refund(id, {})).rejects.toThrow("disputed");
    expect([await found("disputed"), await found("paid")]).toEqual([[id], [other.id]]);

    dispute.status = "won";
    await checkDisputes(services, cards);
    await deliver(opened);
    expect(await shipOrder(sql, id, "", "")).toMatchObject({ status: "shipped", paymentStatus: "paid" });
    expect(await notices()).toEqual(["newOrder", "newOrder", "disputed", "disputeWon"]);
  });

  test("cancelling after a lost dispute restocks, and refunds nothing", async () => {
    const { id, session } = await paidOrder();
    await deliver(stripe.emit("charge.dispute.closed", { ...stripe.dispute(session), status: "lost" }));
    expect(await cancel(id)).toMatchObject({ paymentStatus: "disputed", refunded: 0 });
    expect((await stateOf(id))[1]).toBe(10);
  });
});

describe("refunds", () => {
  const one = { lines: [{ productId: 1, quantity: 1 }], restock: true };

  test("a line is refunded with its tax, as often as it was ordered", async () => {
    const id = await place("cash", 440_001);
    await sql`UPDATE orders SET paid_at = now(), tax = 40001, tax_included = false`;
    const order = await refund(id, one);
    expect([order.refunded, (await stateOf(id))[1]]).toEqual([110_000, 8]);
    await refund(id, one);
    await refund(id, { lines: one.lines });
    await expect(refund(id, one)).rejects.toThrow("Only 0 of P");
    await expect(refund(id, { lines: [{ productId: 3, quantity: 1 }] })).rejects.toThrow("not in order");
    expect(() => refund(id, { lines: [] })).toThrow("must name some goods");
    expect(await linesToPack(sql, order)).toMatchObject([{ productId: 2 }]);
    expect(await refund(id, { lines: [{ productId: 2, quantity: 1 }] })).toMatchObject({ refunded: 440_001 });
  });

  test.for([one, { amount: 100_000, restock: one.lines }])(
    "a retry of %j restocks and mails no more",
    async (request) => {
      const { id, session } = await paidOrder();
      for (const idempotencyKey of ["first", "second"]) {
        await refund(id, { ...request, idempotencyKey });
        await send();
        await deliver(
          stripe.emit("refund.failed", Object.assign(stripe.refunds.at(-1) as Refund, { status: "failed" })),
        );
        expect(await listRefundsToWatch(sql)).toMatchObject([{ idempotencyKey }]);
      }
      for (const idempotencyKey of ["third", "first"]) await refund(id, { ...request, idempotencyKey });
      await send();
      expect([stripe.kept(session), await listRefundsToWatch(sql)]).toEqual([300_000, []]);
      expect(await stateOf(id)).toEqual(["placed card paid", 8, ["confirmation", "refunded"]]);
    },
  );

  test.for([stripeError(500, "Broken."), "crash"] as const)(
    "a saved 500 neither stalls nor doubles a refund (%#)",
    async (trouble) => {
      const { id, session } = await paidOrder();
      await refund(id, { amount: 1000 });
      stripe.before = () => trouble as Trouble;
      await expect(send()).rejects.toThrow();
      stripe.before = () => undefined;
      await send();
      expect([stripe.kept(session), await listRefundsToWatch(sql)]).toEqual([TOTAL - 1000, []]);
    },
  );

  test("repeats refund once, and goods return once", async () => {
    const { id, session } = await paidOrder();
    const part = { amount: 100_000, restock: [{ productId: 1, quantity: 1 }] };
    await refund(id, part);
    await expect(refund(id, part)).rejects.toThrow("send an Idempotency-Key");
    await thrice(() => refund(id, { ...part, idempotencyKey: "again" }));
    await expect(refund(id, { amount: 1, idempotencyKey: "again" })).rejects.toMatchObject({ status: 409 });
    await expect(refund(id, { amount: 200_001 })).rejects.toMatchObject({ status: 409 });
    await send();
    expect([stripe.kept(session), (await stateOf(id))[1]]).toEqual([200_000, 9]);

    await thrice(() => refund(id, { restock: true }));
    await cancel(id);
    await send();
    for (const event of stripe.events.slice(-3)) await deliver(event);
    const mail = ["confirmation", "refunded", "refunded", "cancelled", "refunded"];
    expect([stripe.kept(session), await stateOf(id)]).toEqual([0, ["cancelled card refunded", 10, mail]]);
  });

  test("cancelling refunds a card once, even if the payment's event has not come", async () => {
    const { id, session } = await startPaying();
    stripe.pay(session);
    await thrice(() => cancel(id));
    await deliver();
    await send();
    expect(stripe.refunds).toMatchObject([{ amount: TOTAL }]);
    expect((await stateOf(id)).slice(0, 2)).toEqual(["cancelled card refunded", 10]);
  });

  test("cash is refunded only once it is paid, and without Stripe", async () => {
    const id = await place("cash");
    await expect(refund(id, { amount: 1000 })).rejects.toMatchObject({ status: 409 });
    await sql`UPDATE orders SET paid_at = now()`;
    await thrice(() => refund(id, {}));
    await send();
    expect([stripe.refunds, await stateOf(id)]).toEqual([[], ["placed cash refunded", 7, ["refunded"]]]);
  });

  test("a parcel that comes back unpaid is restocked, and cannot be cancelled", async () => {
    const id = await place("cash");
    await sql`UPDATE orders SET shipped_at = now()`;
    await expect(cancel(id)).rejects.toMatchObject({ status: 409 });
    await thrice(() => refund(id, { restock: true }));
    expect(await stateOf(id)).toEqual(["shipped cash unpaid", 10, []]);
  });

  test.for([0, 48])("a refund whose answer was lost is not made again %i hours later", async (hours) => {
    const { id, session } = await paidOrder();
    await refund(id, { amount: 1000 });
    stripe.before = () => (stripe.refunds.length === 0 ? "drop" : AWAY);
    await expect(send()).rejects.toThrow();
    expect(await listRefundsToWatch(sql)).toMatchObject([{ status: "pending", failure: "Too many requests." }]);

    stripe.before = () => undefined;
    if (hours > 24) stripe.keys.clear();
    await sql`UPDATE refunds SET created_at = now() - make_interval(hours => ${hours})`;
    await send();
    expect([stripe.kept(session), await listRefundsToWatch(sql)]).toEqual([TOTAL - 1000, []]);
  });

  test("a refund that Stripe turns down is shown, and can be asked for again", async () => {
    const { id, session } = await paidOrder();
    const request = { restock: [{ productId: 1, quantity: 1 }] };
    await refund(id, request);
    stripe.before = () => stripeError(400, "The charge is disputed.", "charge_disputed");
    await send();
    expect(await listRefundsToWatch(sql)).toMatchObject([{ status: "failed", failure: "The charge is disputed." }]);
    expect(await stateOf(id)).toEqual(["placed card paid", 8, ["confirmation"]]);

    stripe.before = () => undefined;
    await refund(id, request);
    await send();
    expect([stripe.kept(session), (await stateOf(id))[1]]).toEqual([0, 8]);
  });

  test("a refund that fails after it was made stays failed, whatever comes later", async () => {
    const { id } = await paidOrder();
    await refund(id, {});
    await send();
    const made = stripe.events.at(-1);
    stripe.emit("refund.failed", { ...(stripe.refunds[0] as Refund), status: "failed", failure_reason: "declined" });
    await thrice(deliver);
    await deliver(made);
    expect(await readOrder(sql, "everyone", id)).toMatchObject({ paymentStatus: "paid", refunded: 0 });
    expect(await sql`SELECT FROM mail WHERE kind = 'refundFailed'`).toHaveLength(1);
  });

  test("a refund that was made in Stripe's Dashboard is counted once", async () => {
    const { id, session } = await paidOrder();
    await cards.stripe.refunds.create({ payment_intent: String(session.payment_intent), amount: 150_000 });
    await thrice(deliver);
    expect((await readOrder(sql, "everyone", id)).refunded).toBe(150_000);
  });
});
