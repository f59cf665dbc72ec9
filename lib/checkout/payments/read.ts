import { and, desc, eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { type CardPayment, cardPayments, type Refund, refunds } from "./schema";

export async function readCardPayment(sql: Queryable, orderId: number): Promise<CardPayment | undefined> {
  const [payment] = await orm(sql).select().from(cardPayments).where(eq(cardPayments.orderId, orderId));
  return payment;
}

/** The number of these owners' newest order that is waiting for a card. */
export async function findWaitingOrder(sql: Queryable, owners: string[]): Promise<number | undefined> {
  const [order] = await orm(sql)
    .select({ id: orders.id })
    .from(orders)
    .innerJoin(cardPayments, eq(cardPayments.orderId, orders.id))
    .where(and(isAnyOf(orders.owner, owners), eq(cardPayments.status, "waiting")))
    .orderBy(desc(orders.id))
    .limit(1);
  return order?.id;
}

export function listRefunds(sql: Queryable, orderId: number): Promise<Refund[]> {
  return orm(sql).select().from(refunds).where(eq(refunds.orderId, orderId)).orderBy(refunds.createdAt);
}

/** The newest refunds that the admin should know of: those that failed or are not done, and those of stray payments. */
export function listRefundsToWatch(sql: Queryable): Promise<Refund[]> {
  return orm(sql)
    .select()
    .from(refunds)
    .where(expr`stray OR status <> 'succeeded'`)
    .orderBy(desc(refunds.createdAt))
    .limit(200);
}
