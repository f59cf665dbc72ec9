import { loop, type Worker } from "@cho-pho/cache/util";
import { checkDisputes } from "./disputes";
import { sendRefund } from "./refunds";
import type { CardPayment, Refund } from "./schema";
import { afterClosingSession, checkSession } from "./session";
import { isProcessing, stopWaiting, updatePayment } from "./settle";
import type { Cards, PaymentServices } from "./stripe";

const POLL_MS = 2000;
const DISPUTE_POLL_MS = 15 * 60_000;
/** Calls to Stripe at once, far under its rate limit. */
const BATCH = 8;

/** Holds run out in a shop without keys too, since it may have had them when its orders were placed. */
export function startPaymentWorkers(services: PaymentServices): Worker[] {
  const { cards, log } = services;
  const sweep = loop(log, "payment sweep", POLL_MS, () => sweepPayments(services));
  const refunds = loop(log, "refund sender", POLL_MS, () => sendRefunds(services, cards));
  if (!cards) return [sweep, refunds];
  cards.wakeRefunds = refunds.wake;
  return [sweep, refunds, loop(log, "dispute check", DISPUTE_POLL_MS, () => checkDisputes(services, cards))];
}

/**
 * Asks Stripe about orders that are still waiting, and ends the holds that have run out. Taking a row sets its next turn,
 * so other origins pass over it, and a failure or a crash is retried without more ado.
 */
export async function sweepPayments(services: PaymentServices): Promise<boolean> {
  const due = await services.sql<(CardPayment & { isOver: boolean })[]>`
    UPDATE card_payments SET check_at = CASE
      WHEN status = 'waiting' AND held_until > now() THEN least(held_until, now() + interval '1 minute')
      WHEN status = 'waiting' THEN now() + interval '1 minute'
      WHEN held_until > now() - interval '30 days' THEN now() + interval '1 hour' END
    WHERE order_id = ANY(ARRAY(
      SELECT order_id FROM card_payments WHERE check_at <= now() ORDER BY check_at LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
    ))
    RETURNING *, held_until <= now() AS is_over`;
  return forEach(due, async ({ orderId, status, wantsCash, sessionId, isOver }) => {
    if (status !== "waiting" && !sessionId) return updatePayment(services.sql, orderId, { checkAt: null });
    if (status !== "waiting" || !(isOver || wantsCash)) return checkSession(services, orderId);
    await afterClosingSession(services, orderId, async (tx, session) => {
      if (isOver || !isProcessing(session)) await stopWaiting(tx, orderId);
    });
  });
}

/** Sends the refunds that are due. Each waits twice as long after every try, from 5 seconds up to about an hour and a half. */
export async function sendRefunds(services: PaymentServices, cards: Cards | undefined): Promise<boolean> {
  const due = await services.sql<Refund[]>`
    UPDATE refunds SET attempts = attempts + 1, send_at = now() + make_interval(secs => 5 << least(attempts, 10))
    WHERE id = ANY(ARRAY(
      SELECT id FROM refunds WHERE status = 'pending' AND send_at <= now()
      ORDER BY send_at LIMIT ${BATCH} FOR UPDATE SKIP LOCKED
    ))
    RETURNING *`;
  return forEach(due, (refund) => sendRefund(services, cards, refund));
}

/** Lets every row finish before it reports a failure. It returns whether more rows may be due. */
async function forEach<Row>(rows: Row[], step: (row: Row) => Promise<void>): Promise<boolean> {
  const failed = (await Promise.allSettled(rows.map(step))).find((result) => result.status === "rejected");
  if (failed) throw failed.reason;
  return rows.length === BATCH;
}
