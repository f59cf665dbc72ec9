import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { currency } from "@/lib/pricing/currency";
import { formatMoney } from "@/lib/pricing/money";
import { MAX_LINES, MAX_QUANTITY } from "../cart/limits";
import { toStripeAmount } from "../payments/amounts";
import { listRefunds, readCardPayment } from "../payments/read";
import { addRefund } from "../payments/refunds";
import type { NewRefund } from "../payments/schema";
import type { PaymentServices } from "../payments/stripe";
import { recordEvent } from "./history";
import { type Order, readOrder } from "./read";
import { lockOrder, type OrderRow, restock } from "./stock";

const goods = z.array(z.object({ productId: wholeNumber(1, MAX_ID), quantity: wholeNumber(0, MAX_QUANTITY) }));

/** Strict, because a misspelt `amount` would refund the whole order. */
export const refundRequest = z.strictObject({
  /** All that is left to refund, if it is missing. */
  amount: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional(),
  restock: z
    .union([z.boolean(), z.stringbool(), goods.max(MAX_LINES)], "must be true, false or a list of goods")
    .default(false),
  idempotencyKey: z.string().min(1).max(255).optional(),
});

type RefundRequest = z.output<typeof refundRequest>;

/**
 * Gives money back, and goods back to stock if asked. A repeat changes nothing. Without a key, the request is its own
 * key: a second refund of the same amount cannot be told from a retry, and refunding too little is the safer mistake.
 */
export async function refundOrder(
  services: PaymentServices,
  id: number,
  { idempotencyKey: key, ...asked }: RefundRequest,
  actor: string,
): Promise<Order> {
  const request = JSON.stringify([asked.amount, asked.restock]);
  const idempotencyKey = key ?? request;
  const refunded = await services.write(async (tx) => {
    const order = await lockOrder(tx, id);
    const tries = (await listRefunds(tx, id)).filter((refund) => refund.idempotencyKey === idempotencyKey);
    if (tries.some((refund) => refund.request !== request)) {
      throw new Problem(409, "Another refund has been made under this key. Look at the order, and then try again.");
    }
    // A refund that has failed may be asked for again in the same words, and its goods are back already.
    if (tries.every(({ status }) => status === "failed")) {
      const amount = asked.amount ?? refundable(order);
      refuseIfImpossible(order, amount, asked.restock !== false);
      const restocked = tries.length > 0 || order.cancelledAt ? 0 : await restockAsked(tx, id, asked.restock);
      await giveBack(tx, { orderId: id, amount, restocked, idempotencyKey, request, actor });
    }
    return readOrder(tx, "everyone", id);
  });
  services.cards?.wakeRefunds();
  return refunded;
}

/** Refunds all that is left of a locked order. */
export async function refundRest(tx: Transaction, order: OrderRow, actor: string): Promise<void> {
  const amount = refundable(order);
  if (amount > 0) await giveBack(tx, { orderId: order.id, amount, idempotencyKey: randomUUID(), actor });
}

export function refundable({ paidAt, total, refunded }: Pick<OrderRow, "paidAt" | "total" | "refunded">): number {
  return paidAt ? Math.max(0, total - refunded) : 0;
}

function refuseIfImpossible(order: OrderRow, amount: number, isRestocking: boolean): void {
  const left = refundable(order);
  // A parcel that was turned away at the door has goods to restock, and no money to refund.
  if (!order.paidAt && (amount > 0 || !isRestocking || !order.shippedAt)) {
    throw new Problem(409, `Order ${order.id} has not been paid, so there is nothing to refund.`);
  }
  if (amount > left) throw new Problem(409, `Only ${formatMoney(left, "en")} of order ${order.id} is left to refund.`);
  if (amount === 0 && !isRestocking) {
    throw new Problem(left > 0 ? 400 : 409, "This refund would give back no money and no goods.");
  }
  if (order.payment === "card" && toStripeAmount(amount, currency()) === null) {
    throw new Problem(400, `Stripe cannot refund exactly ${formatMoney(amount, "en")}. Choose a rounder amount.`);
  }
}

async function giveBack(tx: Transaction, refund: Omit<NewRefund, "status"> & { orderId: number }): Promise<void> {
  const { orderId, amount, actor } = refund;
  const paymentIntent = amount > 0 ? (await readCardPayment(tx, orderId))?.paymentIntent : null;
  await addRefund(tx, { ...refund, paymentIntent, status: paymentIntent ? "pending" : "succeeded" });
  // The shopper is told of a refund to a card only when Stripe has made it.
  if (amount > 0 && !paymentIntent) await recordEvent(tx, orderId, { kind: "refunded", actor, amount });
}

async function restockAsked(tx: Transaction, id: number, asked: RefundRequest["restock"]): Promise<number> {
  if (typeof asked === "boolean") return asked ? restock(tx, id) : 0;
  return restock(tx, id, Object.fromEntries(asked.map(({ productId, quantity }) => [productId, quantity])));
}
