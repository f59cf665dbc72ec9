import { eq } from "drizzle-orm";
import type Stripe from "stripe";
import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { recordEvent } from "../orders/history";
import { lockOrder } from "../orders/stock";
import { cardPayments, disputes } from "./schema";
import { type Cards, idOf, type PaymentServices } from "./stripe";

type State = typeof disputes.$inferSelect.state;

/** Every other status is an open dispute or inquiry. One that was prevented has usually been settled by paying it back. */
const ENDINGS: Record<string, State> = { won: "won", warning_closed: "won", lost: "lost", prevented: "lost" };
const EVENTS = { open: "disputed", lost: "disputeLost", won: "disputeWon" } as const;
/** Banks take up to three months to decide. */
const WATCHED_DAYS = 120;

/** Takes in what Stripe says of a dispute, in any order. It never opens again, but a lost one can still be won. */
export async function settleDispute(tx: Transaction, news: Stripe.Dispute): Promise<void> {
  const paymentIntent = idOf(news.payment_intent);
  if (!paymentIntent) return;
  const state = ENDINGS[news.status] ?? "open";
  await orm(tx)
    .insert(disputes)
    .values({ id: news.id, paymentIntent, state })
    .onConflictDoUpdate({
      target: disputes.id,
      set: { state },
      setWhere: expr`disputes.state = 'open' OR ${state} = 'won'`,
    });
  await applyDisputes(tx, paymentIntent);
}

/** Brings the order that a payment paid for up to date with that payment's disputes. */
export async function applyDisputes(tx: Transaction, paymentIntent: string): Promise<void> {
  // A payment and its dispute that are stored at once would each miss the other.
  await tx`SELECT pg_advisory_xact_lock(hashtext(${paymentIntent}))`;
  const [payment] = await orm(tx).select().from(cardPayments).where(eq(cardPayments.paymentIntent, paymentIntent));
  const known = await orm(tx).select().from(disputes).where(eq(disputes.paymentIntent, paymentIntent));
  const dispute = (["lost", "open", "won"] as const).find((worst) => known.some(({ state }) => state === worst));
  if (!payment || !dispute || (await lockOrder(tx, payment.orderId)).dispute === dispute) return;
  await orm(tx).update(orders).set({ dispute }).where(eq(orders.id, payment.orderId));
  await recordEvent(tx, payment.orderId, { kind: EVENTS[dispute], actor: "Stripe" });
}

/** Asks Stripe for its recent disputes, in case an event is lost or the webhook does not take it. */
export async function checkDisputes({ writer }: PaymentServices, { stripe }: Cards): Promise<void> {
  const created = { gte: Math.floor(Date.now() / 1000) - WATCHED_DAYS * 86_400 };
  for await (const dispute of stripe.disputes.list({ created, limit: 100 })) {
    await transaction(writer, (tx) => settleDispute(tx, dispute));
  }
}
