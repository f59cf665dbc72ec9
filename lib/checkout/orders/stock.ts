import { and, eq, isNull } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { NOW, orm } from "@/db/orm";
import { orderLines, orders } from "@/db/schema/checkout";
import { lockProducts } from "@/db/transaction";
import { Problem } from "@/lib/platform/http/problem";
import { MAX_STOCK } from "@/lib/pricing/money";
import type { Quantities } from "../payments/schema";
import { type NewEvent, recordEvent } from "./history";

export type OrderRow = typeof orders.$inferSelect;

/** Whatever changes an order's money or goods locks the order first, so that such changes take turns. */
export async function lockOrder(tx: Transaction, id: number): Promise<OrderRow> {
  const [order] = await orm(tx).select().from(orders).where(eq(orders.id, id)).for("no key update");
  if (!order) throw new Problem(404, `There is no order ${id}.`);
  return order;
}

/** Marks an order as cancelled and puts its goods back in stock, the first time only. A shipped one must have come back. */
export async function markCancelled(
  tx: Transaction,
  id: number,
  why: Pick<NewEvent, "actor" | "note">,
  cameBack = false,
): Promise<void> {
  const { count } = await orm(tx)
    .update(orders)
    .set({ cancelledAt: NOW })
    .where(and(eq(orders.id, id), isNull(orders.cancelledAt), cameBack ? undefined : isNull(orders.shippedAt)));
  if (count === 0) return;
  await restock(tx, id);
  await recordEvent(tx, id, { kind: "cancelled", ...why });
}

/** How many of an order's goods are back in stock. */
export async function readRestocked(sql: Queryable, orderId: number): Promise<Quantities> {
  const lines = await orm(sql).select().from(orderLines).where(eq(orderLines.orderId, orderId));
  return Object.fromEntries(lines.map(({ productId, restocked }) => [productId, restocked]));
}

/** Puts a locked order's goods back in stock: these quantities by product id, or all. It returns how many were not back already. */
export async function restock(tx: Transaction, orderId: number, quantities?: Quantities): Promise<number> {
  await lockProducts(tx, tx`SELECT product_id FROM order_lines WHERE order_id = ${orderId}`);
  const wanted = quantities ? tx`coalesce((${tx.json(quantities)}::jsonb ->> product_id::text)::int, 0)` : tx`quantity`;
  // A product with another SKU that is younger than the order has only taken over a deleted one's id.
  const [{ units }] = await tx<[{ units: number }]>`
    WITH back AS (
      SELECT position, product_id, sku, least(quantity - restocked, ${wanted}) AS units
      FROM order_lines WHERE order_id = ${orderId}
    ), counted AS (
      UPDATE order_lines l SET restocked = restocked + units FROM back
      WHERE l.order_id = ${orderId} AND l.position = back.position
    ), shelved AS (
      UPDATE products p SET stock = least(p.stock::bigint + units, ${MAX_STOCK}) FROM back, orders o
      WHERE o.id = ${orderId} AND p.id = back.product_id AND units > 0 AND p.stock IS NOT NULL
        AND (p.sku = back.sku OR p.created_at <= o.placed_at)
    )
    SELECT coalesce(sum(units), 0)::int AS units FROM back`;
  return units;
}
