import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { currency } from "@/lib/pricing/currency";
import { formatMoney } from "@/lib/pricing/money";
import { MAX_QUANTITY } from "../cart/limits";
import { stripeStep } from "../payments/amounts";
import { isOwed } from "../payments/read";
import type { Quantities, Refund } from "../payments/schema";
import type { Order } from "./read";
import { paidFor, refundedUnits } from "./shares";

const goods = z.array(z.object({ productId: wholeNumber(1, MAX_ID), quantity: wholeNumber(0, MAX_QUANTITY) }));

/** Strict, because a misspelt `amount` or `lines` would refund the whole order. */
export const refundRequest = z.strictObject({
  lines: goods.refine((lines) => lines.some(({ quantity }) => quantity > 0), "must name some goods").optional(),
  /** If it is missing, what was paid for `lines`, or without them all that is left. */
  amount: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional(),
  restock: z.union([z.boolean(), z.stringbool(), goods], "must be true, false or a list of goods").default(false),
  idempotencyKey: z.string().min(1).max(255).optional(),
});

export type RefundRequest = z.output<typeof refundRequest>;

export interface RefundPlan extends Pick<Refund, "amount" | "lines" | "worth" | "restock"> {
  /** The failed refund that this one tries again. */
  replaces: Refund | undefined;
}

/** What a request would do to an order with these refunds. It throws if the request cannot be carried out. */
export function planRefund(order: Order, refunds: Refund[], asked: RefundRequest): RefundPlan {
  const step = order.payment === "card" ? stripeStep(currency()) : 1;
  const named = asked.lines && quantitiesOf(order, asked.lines);
  const amount = asked.amount ?? (named ? paidFor(order, refunds, named, step) : refundable(order));
  const replaces = refunds
    .filter(isOwed)
    .find((failed) => (named && hasLines(failed) ? isDeepStrictEqual(named, failed.lines) : failed.amount === amount));
  const lines = named ?? replaces?.lines ?? {};
  const restock = quantitiesOf(order, asked.restock === true ? (asked.lines ?? order.lines) : asked.restock || []);

  refuseIfImpossible(order, amount, step, Object.keys(restock).length > 0);
  for (const { productId, quantity, name } of order.lines) {
    const left = Math.max(0, quantity - refundedUnits(refunds, productId));
    if ((named?.[productId] ?? 0) > left) throw new Problem(409, `Only ${left} of ${name} can still be refunded.`);
  }
  return { amount, lines, worth: paidFor(order, refunds, lines, step), restock, replaces };
}

/** The units that a plan puts back. Those of the refund that it tries again are back already. */
export function stillToRestock({ restock, replaces }: RefundPlan): Quantities {
  const fewer = Object.entries(restock).map(([id, units]) => [id, Math.max(0, units - (replaces?.restock[+id] ?? 0))]);
  return Object.fromEntries(fewer);
}

/** A disputed payment is with the bank, and Stripe refunds none of it. */
export function refundable({ paymentStatus, total, refunded }: Order): number {
  return paymentStatus === "paid" ? total - refunded : 0;
}

function hasLines({ lines }: Refund): boolean {
  return Object.keys(lines).length > 0;
}

function quantitiesOf(order: Order, items: z.output<typeof goods>): Quantities {
  const quantities: Quantities = {};
  for (const { productId, quantity } of items) {
    if (!order.lines.some((line) => line.productId === productId)) {
      throw new Problem(400, `Product ${productId} is not in order ${order.id}.`);
    }
    if (quantity > 0) quantities[productId] = (quantities[productId] ?? 0) + quantity;
  }
  return quantities;
}

function refuseIfImpossible(order: Order, amount: number, step: number, isRestocking: boolean): void {
  const left = refundable(order);
  // A parcel that was turned away at the door has goods to restock, and no money to refund.
  if (!order.paidAt && (amount > 0 || !isRestocking || !order.shippedAt)) {
    throw new Problem(409, `Order ${order.id} has not been paid, so there is nothing to refund.`);
  }
  if (order.paymentStatus === "disputed" && (amount > 0 || !isRestocking)) {
    throw new Problem(409, `The payment of order ${order.id} is disputed, so it cannot be refunded.`);
  }
  if (amount > left) throw new Problem(409, `Only ${formatMoney(left, "en")} of order ${order.id} is left to refund.`);
  if (amount === 0 && !isRestocking) {
    throw new Problem(left > 0 ? 400 : 409, "This refund would give back no money and no goods.");
  }
  if (amount % step !== 0) {
    throw new Problem(400, `Stripe cannot refund exactly ${formatMoney(amount, "en")}. Choose a rounder amount.`);
  }
}
