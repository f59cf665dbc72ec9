import { loop, type Worker } from "@cho-pho/cache/util";
import { backoff, type Leased, lease, type Queue, startWorker } from "@/lib/platform/worker";
import { checkDisputes } from "./disputes";
import { sendRefund } from "./refunds";
import type { CardPayment, Refund } from "./schema";
import { afterClosingSession, checkSession } from "./session";
import { isProcessing, stopWaiting, updatePayment } from "./settle";
import type { PaymentServices } from "./stripe";

const DISPUTE_POLL_MS = 15 * 60_000;
/** So many calls at once are far under Stripe's rate limit. */
const PACE = { pollMs: 2000, concurrency: 8 };

/** Holds run out in a shop without keys too, since it may have had them when its orders were placed. */
export function startPaymentWorkers(services: PaymentServices): Worker[] {
  const { cards, log } = services;
  const sweep = startWorker(log, paymentQueue(services));
  const refunds = startWorker(log, refundQueue(services));
  if (!cards) return [sweep, refunds];
  cards.wakeRefunds = refunds.wake;
  return [sweep, refunds, loop(log, "dispute check", DISPUTE_POLL_MS, () => checkDisputes(services, cards))];
}

/** Asks Stripe about orders that are still waiting, and ends the holds that have run out. */
export function paymentQueue(services: PaymentServices): Queue<Leased<CardPayment>> {
  const { sql } = services;
  const until = sql`CASE
    WHEN status = 'waiting' AND held_until > now() THEN least(held_until, now() + interval '1 minute')
    WHEN status = 'waiting' THEN now() + interval '1 minute'
    WHEN held_until > now() - interval '30 days' THEN now() + interval '1 hour' END`;
  return {
    name: "payment sweep",
    ...PACE,
    claim: (count) => lease(sql, count, { table: "card_payments", key: "order_id", dueAt: "check_at", until }),
    async process({ orderId, status, wantsCash, sessionId, heldUntil, leasedAt }) {
      const isOver = heldUntil <= leasedAt;
      if (status !== "waiting" && !sessionId) return updatePayment(sql, orderId, { checkAt: null });
      if (status !== "waiting" || !(isOver || wantsCash)) return checkSession(services, orderId);
      await afterClosingSession(services, orderId, async (tx, session) => {
        if (isOver || !isProcessing(session)) await stopWaiting(tx, orderId);
      });
    },
  };
}

/** A refund's lease is its backoff, from 5 seconds up to about an hour and a half. */
export function refundQueue(services: PaymentServices): Queue<Refund> {
  const { sql, cards } = services;
  return {
    name: "refund sender",
    ...PACE,
    claim: (count) =>
      lease<Refund>(sql, count, {
        table: "refunds",
        dueAt: "send_at",
        where: sql`status = 'pending'`,
        until: backoff(sql, sql`attempts`, 5, 5120),
        set: sql`attempts = attempts + 1`,
      }),
    process: (refund) => sendRefund(services, cards, refund),
  };
}
