import { and, eq, ne } from "drizzle-orm";
import type Stripe from "stripe";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { currency } from "@/lib/pricing/currency";
import { recordEvent } from "../orders/history";
import { lockOrder } from "../orders/stock";
import { fromStripeAmount, toStripeAmount } from "./amounts";
import { cardPayments, type NewRefund, type Refund, refunds } from "./schema";
import { type Cards, idOf, isRejection, type PaymentServices } from "./stripe";

/** Stripe may forget an idempotency key after 24 hours. */
const KEY_LIFE_MS = 20 * 3600_000;

/** Adds a refund to what its order has given back. One by card is pending until Stripe has made it. */
export async function addRefund(tx: Transaction, refund: NewRefund & { orderId: number }): Promise<void> {
  await orm(tx).insert(refunds).values(refund);
  await addToRefunded(tx, refund.orderId, refund.amount);
}

async function addToRefunded(tx: Transaction, orderId: number, amount: number): Promise<void> {
  await orm(tx)
    .update(orders)
    .set({ refunded: expr`${orders.refunded} + ${amount}` })
    .where(eq(orders.id, orderId));
}

/** Sends a pending refund, or asks how it is going. It is safe to repeat at any point, however much later. */
export async function sendRefund({ sql, writer }: PaymentServices, cards: Cards, refund: Refund): Promise<void> {
  let answer: Stripe.Refund;
  try {
    answer = (await findAtStripe(cards, refund)) ?? (await createAtStripe(cards, refund));
  } catch (error) {
    const failure = (error as Error).message;
    // Once Stripe has the refund, only Stripe's word on that refund can fail it.
    if (isRejection(error) && !refund.stripeId)
      return transaction(writer, (tx) => finish(tx, refund, "failed", failure));
    await orm(sql)
      .update(refunds)
      .set({ failure })
      .where(and(eq(refunds.id, refund.id), eq(refunds.status, "pending")));
    throw error;
  }
  await transaction(writer, (tx) => settleRefund(tx, answer));
}

async function findAtStripe({ stripe }: Cards, refund: Refund): Promise<Stripe.Refund | undefined> {
  if (refund.stripeId) return stripe.refunds.retrieve(refund.stripeId);
  if (Date.now() - refund.createdAt.getTime() < KEY_LIFE_MS) return undefined;
  for await (const made of stripe.refunds.list({ payment_intent: refund.paymentIntent as string, limit: 100 })) {
    if (made.metadata?.refund === refund.id) return made;
  }
  return undefined;
}

function createAtStripe({ stripe }: Cards, { id, paymentIntent, amount, stray }: Refund): Promise<Stripe.Refund> {
  return stripe.refunds.create(
    {
      payment_intent: paymentIntent as string,
      amount: stray ? undefined : (toStripeAmount(amount, currency()) as number),
      metadata: { refund: id },
    },
    { idempotencyKey: id },
  );
}

/** Takes in what Stripe says of a refund, in any order. One that has succeeded can still fail, and a failure is final. */
export async function settleRefund(tx: Transaction, news: Stripe.Refund): Promise<void> {
  const refund = (await findRefund(tx, news)) ?? (await adoptRefund(tx, news));
  if (!refund) return;
  if (refund.orderId) await lockOrder(tx, refund.orderId);
  await orm(tx)
    .update(refunds)
    .set({ stripeId: news.id, failure: "" })
    .where(and(eq(refunds.id, refund.id), eq(refunds.status, "pending")));
  if (news.status === "succeeded") await finish(tx, refund, "succeeded", "");
  if (news.status === "failed" || news.status === "canceled") {
    await finish(tx, refund, "failed", news.failure_reason?.replaceAll("_", " ") ?? news.status);
  }
}

async function findRefund(tx: Transaction, { id, metadata }: Stripe.Refund): Promise<Refund | undefined> {
  const ownId = z.uuid().safeParse(metadata?.refund).data;
  const [refund] = await orm(tx)
    .select()
    .from(refunds)
    .where(ownId ? eq(refunds.id, ownId) : eq(refunds.stripeId, id));
  return refund;
}

/** A refund that was made in Stripe's Dashboard counts towards its order too. */
async function adoptRefund(tx: Transaction, news: Stripe.Refund): Promise<Refund | undefined> {
  const paymentIntent = idOf(news.payment_intent) ?? "";
  const [payment] = await orm(tx).select().from(cardPayments).where(eq(cardPayments.paymentIntent, paymentIntent));
  if (!payment) return undefined;
  const { orderId } = payment;
  await lockOrder(tx, orderId);
  const byStripeId = { ...news, metadata: null };
  if (!(await findRefund(tx, byStripeId))) {
    const amount = fromStripeAmount(news.amount, currency());
    const stripeId = news.id;
    await addRefund(tx, { orderId, idempotencyKey: stripeId, stripeId, amount, paymentIntent, status: "pending" });
  }
  return findRefund(tx, byStripeId);
}

async function finish(tx: Transaction, refund: Refund, status: "succeeded" | "failed", failure: string): Promise<void> {
  const { id, orderId, amount, stray, actor } = refund;
  if (orderId) await lockOrder(tx, orderId);
  const { count } = await orm(tx)
    .update(refunds)
    .set({ status, failure })
    .where(and(eq(refunds.id, id), ne(refunds.status, "failed"), ne(refunds.status, status)));
  if (count === 0 || !orderId) return;
  if (status === "failed") {
    // The money is still the shop's, so the admin can refund it again.
    if (!stray) await addToRefunded(tx, orderId, -amount);
    await recordEvent(tx, orderId, { kind: "refundFailed", actor: "Stripe", amount, note: failure });
  } else if (!stray) await recordEvent(tx, orderId, { kind: "refunded", actor, amount });
}
