import { and, between, desc } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { type orderLines, orders } from "@/db/schema/checkout";
import { MAX_ID } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { Delivery } from "./delivery";

export type OrderLine = Omit<typeof orderLines.$inferSelect, "orderId" | "position">;

export interface Order extends Delivery {
  id: number;
  status: "placed" | "cancelled";
  placedAt: Date;
  total: number;
  lines: OrderLine[];
}

export interface OrderPage {
  orders: Order[];
  /** The `before` of the next page, or null on the last. */
  next: number | null;
}

/** Whose orders to read. Only the admin asks for everyone's. */
export type Owners = string[] | "everyone";

export const ORDERS_A_PAGE = 25;

/** Someone else's order looks just like one that does not exist. */
export async function readOrder(sql: Queryable, owners: Owners, id: number): Promise<Order> {
  const [order] = await selectOrders(sql, owners, { from: id, to: id });
  if (!order) throw new Problem(404, `There is no order ${id}.`);
  return order;
}

/** Newest first. Paging goes by id, so new orders do not shift the pages, and the last is as quick as the first. */
export async function listOrders(sql: Queryable, owners: Owners, before?: number): Promise<OrderPage> {
  const found = await selectOrders(sql, owners, { from: 1, to: before ? before - 1 : MAX_ID });
  const page = found.slice(0, ORDERS_A_PAGE);
  return { orders: page, next: (found.length > page.length && page.at(-1)?.id) || null };
}

function selectOrders(sql: Queryable, owners: Owners, ids: { from: number; to: number }): Promise<Order[]> {
  const { id, owner, placedAt, cancelledAt, name, phone, address, total } = orders;
  const status = expr<Order["status"]>`CASE WHEN ${cancelledAt} IS NULL THEN 'placed' ELSE 'cancelled' END`;
  const lines = expr<OrderLine[]>`(
    SELECT json_agg(json_build_object(
      'productId', product_id, 'sku', sku, 'name', l.name, 'quantity', quantity, 'price', price
    ) ORDER BY position) FROM order_lines l WHERE order_id = orders.id)`;
  return orm(sql)
    .select({ id, status, placedAt, name, phone, address, total, lines })
    .from(orders)
    .where(and(between(id, ids.from, ids.to), owners === "everyone" ? undefined : isAnyOf(owner, owners)))
    .orderBy(desc(id))
    .limit(ORDERS_A_PAGE + 1);
}
