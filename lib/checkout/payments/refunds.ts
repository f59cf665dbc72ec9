import { and, eq, isNull, ne, or } from "drizzle-orm";
import type Stripe from "stripe";
import { z } from "zod";
import type { Queryable, Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { currency } from "@/lib/pricing/currency";
import { recordEvent } from "../orders/history";
import { lockOrder } from "../orders/stock";
import { fromStripeAmount, toStripeAmount } from "./amounts";
import { isOwed, listRefunds } from "./read";
import { type CardPayment, cardPayments, type NewRefund, type Refund, refunds } from "./schema";
import { type Cards, idOf, isKeyRefused, isRejection, type PaymentServices } from "./stripe";
import { reportTrouble } from "./trouble";

/**
 * Adds a refund to what its order has given back. One by card is pending until Stripe has made it. It takes the place of
 * the failed refund that it tries again, and of them all if it leaves nothing to refund.
 */
export async function addRefund(
  tx: Transaction,
  refund: NewRefund & { orderId: number },
  replaces?: Refund,
): Promise<void> {
  const { orderId, amount } = refund;
  const restock = { ...replaces?.restock };
  for (const [id, units] of Object.entries(refund.restock ?? {})) restock[+id] = Math.max(units, restock[+id] ?? 0);
  await orm(tx)
    .insert(refunds)
    .values({ ...refund, restock, announced: replaces?.announced });
  await addToRefunded(tx, orderId, amount);
  await tx`
    UPDATE refunds r SET replaced = true FROM orders o
    WHERE o.id = ${orderId} AND r.order_id = o.id AND r.status = 'failed' AND NOT r.stray
      AND (r.id = ${replaces?.id ?? null} OR o.refunded >= o.total)`;
}

async function addToRefunded(tx: Transaction, orderId: number, amount: number): Promise<void> {
  await orm(tx)
    .update(orders)
    .set({ refunded: expr`${orders.refunded} + ${amount}` })
    .where(eq(orders.id, orderId));
}

/** Sends a pending refund, or asks how it is going. It is safe to repeat at any point, however much later. */
export async function sendRefund(services: PaymentServices, cards: Cards | undefined, refund: Refund): Promise<void> {
  const { sql, writer } = services;
  if (!cards) return keepWaiting(sql, refund, { failure: "The shop has no Stripe keys." });
  let answer: Stripe.Refund | undefined;
  let isCreating = false;
  try {
    answer = await findAtStripe(cards, refund);
    isCreating = !answer;
    answer ??= await createAtStripe(cards, refund);
  } catch (error) {
    const { message: failure, statusCode } = error as Stripe.errors.StripeError;
    // Once Stripe has the refund, only Stripe's word on that refund can fail it.
    if (isRejection(error) && !refund.stripeId) {
      return transaction(writer, (tx) => finish(tx, refund, "failed", failure));
    }
    // Stripe replays a 500 for a day under its key. The next try looks for the refund before it uses the new one.
    const isKeySpent = isCreating && statusCode === 500;
    await keepWaiting(sql, refund, { failure, ...(isKeySpent && { keyVersion: refund.keyVersion + 1 }) });
    if (isKeyRefused(error) && refund.orderId) {
      await reportTrouble(services, refund.orderId, `A refund is waiting, because Stripe refuses the key: ${failure}`);
    }
    throw error;
  }
  await transaction(writer, (tx) => settleRefund(tx, answer));
}

async function keepWaiting(sql: Queryable, { id }: Refund, set: Partial<Refund>): Promise<void> {
  await orm(sql)
    .update(refunds)
    .set(set)
    .where(and(eq(refunds.id, id), eq(refunds.status, "pending")));
}

/** An earlier try may have made the refund, under a key that has since been changed or that Stripe has forgotten. */
async function findAtStripe({ stripe }: Cards, refund: Refund): Promise<Stripe.Refund | undefined> {
  if (refund.stripeId) return stripe.refunds.retrieve(refund.stripeId);
  if (refund.attempts <= 1) return undefined;
  for await (const made of stripe.refunds.list({ payment_intent: refund.paymentIntent as string, limit: 100 })) {
    if (made.metadata?.refund === refund.id) return made;
  }
  return undefined;
}

function createAtStripe({ stripe }: Cards, refund: Refund): Promise<Stripe.Refund> {
  const { id, paymentIntent, amount, stray, keyVersion } = refund;
  return stripe.refunds.create(
    {
      payment_intent: paymentIntent as string,
      amount: stray ? undefined : (toStripeAmount(amount, currency()) as number),
      metadata: { refund: id },
    },
    { idempotencyKey: keyVersion ? `${id}-${keyVersion}` : id },
  );
}

/** Takes in what Stripe says of a refund, in any order. One that has succeeded can still fail, and a failure is final. */
export async function settleRefund(tx: Transaction, news: Stripe.Refund): Promise<void> {
  const paymentIntent = idOf(news.payment_intent) ?? "";
  const [payment] = await orm(tx).select().from(cardPayments).where(eq(cardPayments.paymentIntent, paymentIntent));
  if (payment) await lockOrder(tx, payment.orderId);
  const refund = (await findRefund(tx, news)) ?? (payment && (await adoptRefund(tx, payment, news)));
  if (!refund) return;
  await keepWaiting(tx, refund, { stripeId: news.id, failure: "" });
  if (news.status === "succeeded") await finish(tx, refund, "succeeded", "");
  if (news.status === "failed" || news.status === "canceled") {
    await finish(tx, refund, "failed", news.failure_reason?.replaceAll("_", " ") ?? news.status);
  }
}

/** A row stands for one refund at Stripe. If Stripe carries out late what it answered with a 500, that is another. */
async function findRefund(tx: Transaction, { id, metadata }: Stripe.Refund): Promise<Refund | undefined> {
  const ownId = z.uuid().safeParse(metadata?.refund).data;
  const isUnanswered = ownId
    ? and(eq(refunds.id, ownId), isNull(refunds.stripeId), eq(refunds.status, "pending"))
    : undefined;
  const [refund] = await orm(tx)
    .select()
    .from(refunds)
    .where(or(eq(refunds.stripeId, id), isUnanswered));
  return refund;
}

/** A refund that was made in Stripe's Dashboard counts towards its order too. */
async function adoptRefund(
  tx: Transaction,
  { orderId, paymentIntent }: CardPayment,
  news: Stripe.Refund,
): Promise<Refund | undefined> {
  const amount = fromStripeAmount(news.amount, currency());
  const replaces = (await listRefunds(tx, orderId)).find((refund) => isOwed(refund) && refund.amount === amount);
  const made = { orderId, paymentIntent, amount, idempotencyKey: news.id, stripeId: news.id };
  await addRefund(tx, { ...made, lines: replaces?.lines, worth: replaces?.worth, status: "pending" }, replaces);
  return findRefund(tx, news);
}

async function finish(tx: Transaction, refund: Refund, status: "succeeded" | "failed", failure: string): Promise<void> {
  const { id, orderId, amount, stray, actor, announced } = refund;
  if (orderId) await lockOrder(tx, orderId);
  const { count } = await orm(tx)
    .update(refunds)
    .set({ status, failure, ...(status === "succeeded" && { announced: true }) })
    .where(and(eq(refunds.id, id), ne(refunds.status, "failed"), ne(refunds.status, status)));
  if (count === 0 || !orderId) return;
  if (status === "failed") {
    // The money is still the shop's, so the admin can refund it again.
    if (!stray) await addToRefunded(tx, orderId, -amount);
    await recordEvent(tx, orderId, { kind: "refundFailed", actor: "Stripe", amount, note: failure });
  } else if (!stray) await recordEvent(tx, orderId, { kind: "refunded", actor, amount, isQuiet: announced });
}
