import { and, desc, eq, lt, type SQL } from "drizzle-orm";
import type { SelectResultFields } from "drizzle-orm/query-builders/select.types";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { type orderLines, orders } from "@/db/schema/checkout";
import { Problem } from "@/lib/platform/http/problem";

type StoredLine = typeof orderLines.$inferSelect;
type LeftOutIfEmpty = "nameEn" | "discount";

export type OrderLine = Omit<StoredLine, "orderId" | "position" | "restocked" | LeftOutIfEmpty> &
  Partial<Pick<StoredLine, LeftOutIfEmpty>>;

export const STATUSES = ["placed", "shipped", "cancelled"] as const;
export const PAYMENT_STATUSES = ["unpaid", "paid", "refunded", "disputed"] as const;

/** What an order's owner may see of it. A column that is not listed here stays out of every answer. */
const COLUMNS = {
  id: orders.id,
  status: expr<(typeof STATUSES)[number]>`order_status(cancelled_at, shipped_at)`,
  paymentStatus: expr<(typeof PAYMENT_STATUSES)[number]>`
    CASE WHEN dispute IN ('open', 'lost') THEN 'disputed' ELSE payment_status(paid_at, refunded, total) END`,
  placedAt: orders.placedAt,
  paidAt: orders.paidAt,
  shippedAt: orders.shippedAt,
  cancelledAt: orders.cancelledAt,
  name: orders.name,
  phone: orders.phone,
  email: orders.email,
  address: orders.address,
  postcode: orders.postcode,
  country: orders.country,
  locale: orders.locale,
  shippingMethod: orders.shippingMethod,
  tracking: orders.tracking,
  payment: orders.payment,
  discount: orders.discount,
  discountCode: orders.discountCode,
  shipping: orders.shipping,
  tax: orders.tax,
  taxRate: orders.taxRate,
  taxIncluded: orders.taxIncluded,
  total: orders.total,
  refunded: orders.refunded,
  lines: expr<OrderLine[]>`(
    SELECT coalesce(json_agg(json_strip_nulls(json_build_object(
      'productId', product_id, 'sku', sku, 'name', l.name, 'nameEn', nullif(name_en, ''),
      'options', options, 'quantity', quantity, 'price', price, 'discount', nullif(l.discount, 0)
    )) ORDER BY position), '[]') FROM order_lines l WHERE order_id = orders.id)`,
};

export type Order = SelectResultFields<typeof COLUMNS>;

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
  const [order] = await selectOrders(sql, and(eq(orders.id, id), ownedBy(owners)), 1);
  if (!order) throw new Problem(404, `There is no order ${id}.`);
  return order;
}

/** Newest first. Paging goes by id, so new orders do not shift the pages, and the last is as quick as the first. */
export async function listOrders(sql: Queryable, owners: Owners, before?: number): Promise<OrderPage> {
  const older = before ? lt(orders.id, before) : undefined;
  const found = await selectOrders(sql, and(older, ownedBy(owners)), ORDERS_A_PAGE + 1);
  const page = found.slice(0, ORDERS_A_PAGE);
  return { orders: page, next: (found.length > page.length && page.at(-1)?.id) || null };
}

/** The orders that meet a condition, newest first. */
export function selectOrders(sql: Queryable, where: SQL | undefined, limit: number): Promise<Order[]> {
  return orm(sql).select(COLUMNS).from(orders).where(where).orderBy(desc(orders.id)).limit(limit);
}

function ownedBy(owners: Owners): SQL | undefined {
  return owners === "everyone" ? undefined : isAnyOf(orders.owner, owners);
}
