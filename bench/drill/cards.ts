import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "@/db/client";
import { type Session, type StripeStandIn, stripeError } from "@/tests/support/stripe";
import type { Visitor } from "@/tests/support/visitor";
import { buy, post } from "./clients";
import { OPEN_CODE, SCARCE_CODE } from "./discounts";
import type { Fault, Faults } from "./faults";
import { HANG_MS } from "./history";
import type { Target } from "./target";
import type { Traffic } from "./traffic";

export interface WithStripe {
  stripe: StripeStandIn;
}

const PART = 1000;
const SETTLING_LIMIT_MS = 90_000;

interface Buyer {
  /** Pays on Stripe's page after a moment, if it is still open. */
  pay(): Promise<unknown>;
  /** Leaves, until Stripe expires the session. */
  leave(): unknown;
  chooseCash(): Promise<unknown>;
  cancel(): Promise<unknown>;
  refundPart(): Promise<unknown>;
}

/** What can follow a card checkout, races included. */
const ENDINGS: ((buyer: Buyer) => unknown)[] = [
  (buyer) => buyer.pay(),
  (buyer) => buyer.leave(),
  (buyer) => buyer.pay().then(() => Promise.all([buyer.refundPart(), buyer.refundPart()])),
  (buyer) => Promise.all([buyer.pay(), buyer.chooseCash()]),
  (buyer) => Promise.all([buyer.pay(), buyer.cancel()]),
  () => {},
];

export function addCardBuyers(traffic: Traffic, { stack, stripe }: Target & WithStripe): void {
  const insist = (send: (signal: AbortSignal) => Promise<Response>): Promise<unknown> =>
    traffic.insist(async (signal) => {
      const response = await send(signal);
      assert.ok(response.ok, await response.text());
      return true;
    });

  function buyerOf(visitor: Visitor, id: string, session: Session): Buyer {
    const asAdmin = (action: string, body: object): Promise<unknown> =>
      insist((signal) =>
        fetch(`${stack.edgeUrl}/api/admin/orders/${id}/${action}`, {
          method: "POST",
          body: JSON.stringify(body),
          headers: { authorization: `Bearer ${stack.adminToken}` },
          signal,
        }),
      );
    return {
      pay: () => sleep(randomInt(60)).then(() => stripe.pay(session)),
      leave: () => stripe.expire(session),
      chooseCash: () => insist((signal) => post(visitor, `/api/orders/${id}/payment`, { payment: "cash" }, signal)),
      cancel: () => asAdmin("cancel", {}),
      async refundPart() {
        // The shopper's return makes the shop ask Stripe, so a lost event does not hold up the refund.
        await insist(async (signal) => {
          await visitor.fetch(String(session.success_url), { signal });
          const response = await visitor.fetch(`/api/orders/${id}`, { signal });
          assert.equal((await response.clone().json()).paymentStatus, "paid");
          return response;
        });
        await asAdmin("refund", { amount: PART, restock: true, idempotencyKey: "part" });
      },
    };
  }

  let turn = 0;
  for (const code of [OPEN_CODE, SCARCE_CODE]) {
    traffic.repeat(100, async () => {
      const order = await buy(traffic, stack.edgeUrl, "card", code);
      if (!order) return;
      await ENDINGS[turn++ % ENDINGS.length]?.(buyerOf(order.visitor, order.id, stripe.sessionAt(order.paymentUrl)));
    });
  }
}

/** Sets a trap in the stand-in that kills every origin, and resolves once a buyer has sprung it. */
function killOriginsWhen(setTrap: (stripe: StripeStandIn, kill: () => void) => void): Fault<WithStripe> {
  return async ({ stack, stripe }) => {
    const { originPids } = stack.current();
    await withTrouble(stripe, async () => {
      let isSprung = false;
      setTrap(stripe, () => {
        for (const pid of isSprung ? [] : originPids) process.kill(pid, "SIGKILL");
        isSprung = true;
      });
      for (const endsAt = performance.now() + HANG_MS; !isSprung; await sleep(10)) {
        assert.ok(performance.now() < endsAt, "No card buyer came");
      }
    });
  };
}

async function withTrouble(stripe: StripeStandIn, cause: () => Promise<unknown>): Promise<void> {
  const { before, deliveries } = stripe;
  await cause().finally(() => Object.assign(stripe, { before, deliveries }));
}

export const CARD_FAULTS: Faults<WithStripe> = {
  // Stripe still makes the session, and the shop never hears of it.
  "Origins killed between a card order and its session": killOriginsWhen((stripe, kill) => {
    stripe.before = (call) => void (call === "POST /v1/checkout/sessions" && kill());
  }),
  "Origins killed between a card payment and its event, which is lost": killOriginsWhen((stripe, kill) => {
    stripe.deliveries = ({ type }) => {
      if (type === "checkout.session.completed") kill();
      return [];
    };
  }),
  "Card service slow, failing and repetitive": ({ stripe, holdMs }) =>
    withTrouble(stripe, () => {
      const troubles = [undefined, "drop", undefined, stripeError(503, "Stripe is away.")] as const;
      stripe.before = () => sleep(randomInt(400), troubles[randomInt(troubles.length)]);
      stripe.deliveries = () => Array.from({ length: randomInt(4) }, () => randomInt(1000));
      return sleep(holdMs);
    }),
};

/** Ends every hold and every pause between tries, as time would, and waits for the origins to do the rest. */
async function settle(sql: Sql): Promise<boolean> {
  for (const endsAt = performance.now() + SETTLING_LIMIT_MS; performance.now() < endsAt; await sleep(250)) {
    const waiting = await sql`
      UPDATE card_payments SET held_until = least(held_until, now()), check_at = now() WHERE status = 'waiting'`;
    const pending = await sql`UPDATE refunds SET send_at = now() WHERE status = 'pending'`;
    if (waiting.count + pending.count === 0) return true;
  }
  return false;
}

/** Compares the shop's books with Stripe's. Each promise is named by how it would be broken. */
export async function auditMoney({ sql, stripe }: Target & WithStripe): Promise<Record<string, boolean>> {
  const isSettled = await settle(sql);
  const orders = await sql`
    SELECT o.*, session_id, (SELECT count(*) FROM order_events WHERE order_id = o.id AND kind = 'paid') AS payments
    FROM orders o JOIN card_payments ON order_id = o.id`;
  const bySession = new Map(orders.map((order) => [order.sessionId, order]));
  const sessions = [...stripe.sessions.values()].map((session) => ({ session, order: bySession.get(session.id) }));
  const charged = sessions.filter(({ session }) => session.payment_status === "paid");
  return {
    "no card was charged": charged.length > 0,
    "a payment or a refund was left waiting": isSettled,
    "a card was charged without a paid order, or for another amount": charged.every(
      ({ session, order }) => order?.payment === "card" && order.payments === 1 && order.total === session.amount_total,
    ),
    "an order was paid without a charge": orders.filter(({ paidAt }) => paidAt).length === charged.length,
    "the money does not add up": charged.every(
      ({ session, order }) => stripe.kept(session) === order?.total - order?.refunded,
    ),
    "a refund was lost or doubled": orders.every(({ paidAt, cancelledAt, refunded, total }) =>
      paidAt && cancelledAt ? refunded === total : refunded <= PART,
    ),
    "a closed order can still be paid": !sessions.some(({ session, order }) => order && session.status === "open"),
  };
}
