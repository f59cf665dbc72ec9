import { and, eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { transaction } from "@/db/transaction";
import { recordEvent } from "../orders/history";
import { cardPayments } from "./schema";
import type { PaymentServices } from "./stripe";

/** Tells the admin, once for each order, of a fault that only they can put right. */
export async function reportTrouble({ writer, log }: PaymentServices, orderId: number, note: string): Promise<void> {
  log.error({ order: orderId }, "a card order needs attention: see /admin/orders");
  await transaction(writer, async (tx) => {
    const { count } = await orm(tx)
      .update(cardPayments)
      .set({ trouble: note })
      .where(and(eq(cardPayments.orderId, orderId), eq(cardPayments.trouble, "")));
    if (count > 0) await recordEvent(tx, orderId, { kind: "cardTrouble", note });
  });
}

export interface CardWarnings {
  /** What went wrong with the newest order that got as far as Stripe, if that was within three days. */
  trouble: { orderId: number; note: string } | null;
  hasFailingRefunds: boolean;
  openDisputes: number;
}

export async function readCardWarnings(sql: Queryable): Promise<CardWarnings> {
  const [warnings] = await sql<[CardWarnings]>`
    SELECT (
      SELECT json_build_object('orderId', order_id, 'note', trouble)
      FROM (SELECT * FROM card_payments WHERE session_id IS NOT NULL OR trouble <> '' ORDER BY order_id DESC LIMIT 1) newest
      WHERE trouble <> '' AND held_until > now() - interval '3 days'
    ) AS trouble,
    EXISTS (
      SELECT FROM refunds WHERE status <> 'succeeded' AND failure <> '' AND NOT replaced AND (status = 'pending' OR NOT stray)
    ) AS has_failing_refunds,
    (SELECT count(*) FROM orders WHERE dispute = 'open') AS open_disputes`;
  return warnings;
}
