import { eq } from "drizzle-orm";
import type { Sql, Transaction } from "@/db/client";
import { NOW, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { recordEvent } from "@/lib/checkout/orders/history";
import { type Order, type OrderLine, readOrder } from "@/lib/checkout/orders/read";
import { refundedUnits } from "@/lib/checkout/orders/shares";
import { lockOrder, markCancelled, readRestocked } from "@/lib/checkout/orders/stock";
import { listRefunds } from "@/lib/checkout/payments/read";
import { Problem } from "@/lib/platform/http/problem";
import type { Write } from "@/lib/platform/stores";

export const MAX_TRACKING_LENGTH = 200;

/** Why the order cannot be shipped, if it cannot. */
export function whyNotShip({ status, payment, paymentStatus }: Order): string | undefined {
  if (status === "cancelled") return "it is cancelled";
  if (paymentStatus === "refunded") return "it is refunded in full";
  if (paymentStatus === "disputed") return "its card payment is disputed";
  return payment === "card" && paymentStatus === "unpaid" ? "its card payment has not arrived" : undefined;
}

/** Why the order cannot be marked as paid, if it cannot. */
export function whyNotMarkPaid({ status, payment }: Order): string | undefined {
  if (status === "cancelled") return "it is cancelled";
  return payment === "card" ? "it is paid by card" : undefined;
}

/** Why the order cannot be closed as a parcel that came back, if it cannot. */
export function whyNotReturn({ shippedAt, paidAt }: Pick<Order, "shippedAt" | "paidAt">): string | undefined {
  if (!shippedAt) return "it has not been shipped. Cancel it instead";
  return paidAt ? "it has been paid. Refund and restock it instead" : undefined;
}

/** Ships an order and tells the shopper. Shipping it again changes nothing, unless it brings another tracking number. */
export function shipOrder(writer: Sql, id: number, tracking: string, actor: string): Promise<Order> {
  return changeOrder(writer, id, async (tx, order) => {
    if (order.shippedAt && [order.tracking, ""].includes(tracking)) return;
    const obstacle = whyNotShip(order);
    if (obstacle) throw new Problem(409, `Order ${id} cannot be shipped, because ${obstacle}.`);
    await orm(tx)
      .update(orders)
      .set({ shippedAt: order.shippedAt ? undefined : NOW, tracking })
      .where(eq(orders.id, id));
    await recordEvent(tx, id, { kind: "shipped", note: tracking, actor });
  });
}

/** Records that a cash order's money has come in. Doing so again changes nothing. */
export function markPaid(writer: Sql, id: number, actor: string): Promise<Order> {
  return changeOrder(writer, id, async (tx, order) => {
    if (order.paidAt) return;
    const obstacle = whyNotMarkPaid(order);
    if (obstacle) throw new Problem(409, `Order ${id} cannot be marked as paid, because ${obstacle}.`);
    await orm(tx).update(orders).set({ paidAt: NOW }).where(eq(orders.id, id));
    await recordEvent(tx, id, { kind: "paid", amount: order.total, actor });
  });
}

/** Cancels an unpaid order whose parcel came back, and restocks it. Doing so again changes nothing. */
export function markReturned(write: Write, id: number, actor: string): Promise<Order> {
  return write(async (tx) => {
    const obstacle = whyNotReturn(await lockOrder(tx, id));
    if (obstacle) throw new Problem(409, `Order ${id} cannot be closed as returned, because ${obstacle}.`);
    await markCancelled(tx, id, { actor, note: "The parcel came back." }, true);
    return readOrder(tx, "everyone", id);
  });
}

/** What goes in the parcel. Goods that have been refunded or put back in stock stay behind. */
export async function linesToPack(sql: Sql, { id, lines }: Order): Promise<OrderLine[]> {
  const [restocked, refunds] = await Promise.all([readRestocked(sql, id), listRefunds(sql, id)]);
  const gone = (productId: number): number => Math.max(restocked[productId] ?? 0, refundedUnits(refunds, productId));
  return lines
    .map((line) => ({ ...line, quantity: line.quantity - gone(line.productId) }))
    .filter(({ quantity }) => quantity > 0);
}

export function changeOrder(
  writer: Sql,
  id: number,
  change: (tx: Transaction, order: Order) => Promise<void>,
): Promise<Order> {
  return transaction(writer, async (tx) => {
    await lockOrder(tx, id);
    await change(tx, await readOrder(tx, "everyone", id));
    return readOrder(tx, "everyone", id);
  });
}
