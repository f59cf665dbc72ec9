import { and, desc, eq, getTableColumns } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { type CardPayment, cardPayments, type Refund, refunds } from "./schema";

export async function readCardPayment(sql: Queryable, orderId: number): Promise<CardPayment | undefined> {
  const [payment] = await orm(sql).select().from(cardPayments).where(eq(cardPayments.orderId, orderId));
  return payment;
}

/** The payments of these owners' orders that are waiting for a card, newest first. */
export function listWaitingPayments(sql: Queryable, owners: string[]): Promise<CardPayment[]> {
  return orm(sql)
    .select(getTableColumns(cardPayments))
    .from(orders)
    .innerJoin(cardPayments, eq(cardPayments.orderId, orders.id))
    .where(and(isAnyOf(orders.owner, owners), eq(cardPayments.status, "waiting")))
    .orderBy(desc(orders.id));
}

/** Whether an order's refund has failed, and nothing has taken its place. */
export function isOwed({ status, replaced, stray }: Refund): boolean {
  return status === "failed" && !replaced && !stray;
}

export function listRefunds(sql: Queryable, orderId: number): Promise<Refund[]> {
  return orm(sql).select().from(refunds).where(eq(refunds.orderId, orderId)).orderBy(refunds.createdAt);
}

/** The newest refunds that the admin should know of: those that failed or are not done, and those of stray payments. */
export function listRefundsToWatch(sql: Queryable): Promise<Refund[]> {
  return orm(sql)
    .select()
    .from(refunds)
    .where(expr`(stray OR status <> 'succeeded') AND NOT replaced`)
    .orderBy(desc(refunds.createdAt))
    .limit(200);
}
