import { eq } from "drizzle-orm";
import type Stripe from "stripe";
import { z } from "zod";
import type { Queryable, Transaction } from "@/db/client";
import { NOW, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { currency } from "@/lib/pricing/currency";
import { recordEvent } from "../orders/history";
import { lockOrder, markCancelled } from "../orders/stock";
import { fromStripeAmount, toStripeAmount } from "./amounts";
import { applyDisputes } from "./disputes";
import { readCardPayment } from "./read";
import { type CardPayment, cardPayments, refunds } from "./schema";
import { type Cards, idOf } from "./stripe";

type Session = Stripe.Checkout.Session;

export async function updatePayment(sql: Queryable, orderId: number, set: Partial<CardPayment>): Promise<void> {
  await orm(sql).update(cardPayments).set(set).where(eq(cardPayments.orderId, orderId));
}

/** Whether money is on its way: the shopper has finished, and a payment method that is not instant has yet to answer. */
export function isProcessing(session: Session | undefined): boolean {
  return session?.status === "complete" && session.payment_status !== "paid";
}

/**
 * Brings an order up to date with what Stripe says of a session. An order stops waiting only once, and nothing starts
 * it again, so the same news may come any number of times and in any order.
 */
export async function settleSession(tx: Transaction, cards: Cards, session: Session, hasFailed = false): Promise<void> {
  const isPaid = session.payment_status === "paid";
  if (!isPaid && !hasFailed && session.status !== "expired") return;
  const orderId = await findOrderId(tx, session);
  if (!orderId) {
    // Other shops may share the Stripe account, and their money is not ours to send back.
    if (isPaid && session.metadata?.shop === cards.publicUrl) await refundStray(tx, null, session);
    return;
  }
  const order = await lockOrder(tx, orderId);
  const payment = (await readCardPayment(tx, orderId)) as CardPayment;
  const isOwn = payment.sessionId === session.id;
  if (isOwn && payment.status === "paid") return;

  const isExact = isInShopCurrency(session) && session.amount_total === toStripeAmount(order.total, currency());
  // Plain SQL can cancel an order without closing its payment.
  if (isPaid && isOwn && isExact && payment.status === "waiting" && !order.cancelledAt) {
    const paymentIntent = idOf(session.payment_intent) as string;
    await updatePayment(tx, orderId, { status: "paid", paymentIntent, checkAt: null });
    // Stripe's page asks for an e-mail address if it was given none that it takes, and the confirmation goes there.
    // A page that was opened before a correction still has the old address.
    const email = order.emailCorrected ? order.email : session.customer_details?.email || order.email;
    await orm(tx).update(orders).set({ paidAt: NOW, email }).where(eq(orders.id, orderId));
    await recordEvent(tx, orderId, { kind: "paid", actor: "Stripe", amount: order.total });
    return applyDisputes(tx, paymentIntent);
  }
  if (isPaid) await refundStray(tx, orderId, session);
  if (!isOwn) return;
  await stopWaiting(tx, orderId);
  await updatePayment(tx, orderId, { checkAt: null });
}

/** Ends the wait for a card: the order is cancelled, unless its shopper has chosen cash. The caller has locked it. */
export async function stopWaiting(tx: Transaction, orderId: number): Promise<void> {
  const payment = await readCardPayment(tx, orderId);
  if (payment?.status !== "waiting") return;
  await updatePayment(tx, orderId, { status: "closed" });
  if (!payment.wantsCash) return markCancelled(tx, orderId, { note: "The card payment was not made." });
  await orm(tx).update(orders).set({ payment: "cash" }).where(eq(orders.id, orderId));
  await recordEvent(tx, orderId, { kind: "switchedToCash", actor: "Shopper" });
}

async function findOrderId(tx: Transaction, { client_reference_id }: Session): Promise<number | undefined> {
  const reference = z.uuid().safeParse(client_reference_id).data;
  if (!reference) return undefined;
  const [payment] = await orm(tx).select().from(cardPayments).where(eq(cardPayments.reference, reference));
  return payment?.orderId;
}

function isInShopCurrency(session: Session): boolean {
  return session.currency?.toUpperCase() === currency().code;
}

async function refundStray(tx: Transaction, orderId: number | null, session: Session): Promise<void> {
  const amount = isInShopCurrency(session) ? fromStripeAmount(session.amount_total ?? 0, currency()) : 0;
  const paymentIntent = idOf(session.payment_intent);
  const { count } = await orm(tx)
    .insert(refunds)
    .values({ orderId, idempotencyKey: session.id, amount, paymentIntent, stray: true, status: "pending" })
    .onConflictDoNothing();
  if (count > 0 && orderId) await recordEvent(tx, orderId, { kind: "strayPayment", actor: "Stripe", amount });
}
