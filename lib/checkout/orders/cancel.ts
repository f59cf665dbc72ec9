import { and, eq, isNull } from "drizzle-orm";
import { NOW, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { lockProducts } from "@/db/transaction";
import type { Write } from "@/lib/platform/stores";
import { MAX_STOCK } from "@/lib/pricing/money";
import { type Order, readOrder } from "./read";

/** Cancels an order and puts its goods back in stock. Cancelling it again changes nothing. */
export function cancelOrder(write: Write, id: number): Promise<Order> {
  return write(async (tx) => {
    const { count } = await orm(tx)
      .update(orders)
      .set({ cancelledAt: NOW })
      .where(and(eq(orders.id, id), isNull(orders.cancelledAt)));
    if (count > 0) {
      await lockProducts(tx, tx`SELECT product_id FROM order_lines WHERE order_id = ${id}`);
      // A product with another SKU that is younger than the order has only taken over a deleted one's id.
      await tx`
        UPDATE products p SET stock = least(p.stock::bigint + l.quantity, ${MAX_STOCK})
        FROM order_lines l JOIN orders o ON o.id = l.order_id
        WHERE o.id = ${id} AND p.id = l.product_id AND (p.sku = l.sku OR p.created_at <= o.placed_at)`;
    }
    return readOrder(tx, "everyone", id);
  });
}
