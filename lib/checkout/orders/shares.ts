import { shareOf } from "@/lib/pricing/money";
import type { Quantities, Refund } from "../payments/schema";
import type { Order } from "./read";

type Priced = Pick<Order, "total" | "tax" | "taxIncluded"> & {
  lines: Pick<Order["lines"][number], "productId" | "price" | "quantity" | "discount">[];
};
type Earlier = Pick<Refund, "status" | "lines" | "worth">;

function standing(refunds: Earlier[]): Earlier[] {
  return refunds.filter(({ status }) => status !== "failed");
}

export function refundedUnits(refunds: Earlier[], productId: number): number {
  return standing(refunds).reduce((sum, { lines }) => sum + (lines[productId] ?? 0), 0);
}

/**
 * What was paid for these goods, with their share of discount and added tax, as a multiple of `step`. Only the running total of the
 * order's refunded goods is rounded, so the shares add up exactly however the order is split, and whichever refunds fail.
 */
export function paidFor(order: Priced, refunds: Earlier[], goods: Quantities, step = 1): number {
  const value = order.lines.reduce((sum, { productId, price, quantity, discount = 0 }) => {
    const units = refundedUnits(refunds, productId) + (goods[productId] ?? 0);
    return sum + price * units - shareOf(discount, units, quantity);
  }, 0);
  const addedTax = order.taxIncluded ? 0 : order.tax;
  const paid = value + shareOf(addedTax, value, order.total - addedTax);
  const givenBack = standing(refunds).reduce((sum, { worth }) => sum + worth, 0);
  return Math.max(0, paid - (paid % step) - givenBack);
}
