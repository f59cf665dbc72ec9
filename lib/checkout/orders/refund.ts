import { randomUUID } from "node:crypto";
import type { Transaction } from "@/db/client";
import { Problem } from "@/lib/platform/http/problem";
import { isOwed, listRefunds, readCardPayment } from "../payments/read";
import { addRefund } from "../payments/refunds";
import type { NewRefund, Refund } from "../payments/schema";
import type { PaymentServices } from "../payments/stripe";
import { recordEvent } from "./history";
import { type Order, readOrder } from "./read";
import { planRefund, type RefundRequest, refundable, stillToRestock } from "./refund-plan";
import { lockOrder, restock } from "./stock";

/** Gives money back, and goods back to stock if asked. */
export async function refundOrder(
  services: PaymentServices,
  id: number,
  asked: RefundRequest,
  actor: string,
): Promise<Order> {
  const request = JSON.stringify([asked.amount, asked.restock, ...(asked.lines ? [asked.lines] : [])]);
  const idempotencyKey = asked.idempotencyKey ?? request;
  const refunded = await services.write(async (tx) => {
    await lockOrder(tx, id);
    const [order, refunds] = await Promise.all([readOrder(tx, "everyone", id), listRefunds(tx, id)]);
    const tries = refunds.filter((refund) => refund.idempotencyKey === idempotencyKey);
    if (tries.some((refund) => refund.request !== request)) {
      throw new Problem(409, "Another refund has been made under this key. Look at the order, and then try again.");
    }
    if (isRepeat(order, tries, asked)) return order;
    const plan = planRefund(order, refunds, asked);
    const { replaces, ...refund } = plan;
    const restocked = order.cancelledAt ? 0 : await restock(tx, id, stillToRestock(plan));
    await giveBack(tx, { ...refund, orderId: id, restocked, idempotencyKey, request, actor }, replaces);
    return readOrder(tx, "everyone", id);
  });
  services.cards?.wakeRefunds();
  return refunded;
}

/** Whether what is asked for has been done. `tries` are the earlier refunds under its key, or without one in its words. */
function isRepeat(order: Order, tries: Refund[], { idempotencyKey, amount, lines }: RefundRequest): boolean {
  // A refund that has failed may be asked for again in the same words.
  if (tries.length === 0 || tries.some(isOwed)) return false;
  if (idempotencyKey) return true;
  // Lines run out, and so does the rest of an order. A bare amount could be sent again and again.
  if (amount === undefined) return !lines && (!order.paidAt || order.refunded >= order.total);
  throw new Problem(409, "This order has had a refund just like this one. To make another, send an Idempotency-Key.");
}

/** Refunds all that is left of a locked order. */
export async function refundRest(tx: Transaction, orderId: number, actor: string): Promise<void> {
  const [order, refunds] = await Promise.all([readOrder(tx, "everyone", orderId), listRefunds(tx, orderId)]);
  if (refundable(order) === 0) return;
  const { replaces, ...refund } = planRefund(order, refunds, { restock: false });
  await giveBack(tx, { ...refund, orderId, idempotencyKey: randomUUID(), actor }, replaces);
}

async function giveBack(
  tx: Transaction,
  refund: Omit<NewRefund, "status"> & { orderId: number },
  replaces: Refund | undefined,
): Promise<void> {
  const { orderId, amount, actor } = refund;
  const paymentIntent = amount > 0 ? (await readCardPayment(tx, orderId))?.paymentIntent : null;
  await addRefund(tx, { ...refund, paymentIntent, status: paymentIntent ? "pending" : "succeeded" }, replaces);
  // The shopper is told of a refund to a card only when Stripe has made it.
  if (amount > 0 && !paymentIntent) await recordEvent(tx, orderId, { kind: "refunded", actor, amount });
}
