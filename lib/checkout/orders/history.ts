import { eq } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { orm } from "@/db/orm";
import type { Mail } from "@/db/schema/mail";
import { orderEvents } from "@/db/schema/order-events";
import type { Order } from "./read";

export type OrderEvent = Omit<typeof orderEvents.$inferSelect, "orderId" | "id">;

/** `amount` is the money that moved. `note` and `actor`, who did it, are shown to the admin alone. */
export type NewEvent = Pick<OrderEvent, "kind"> &
  Partial<Pick<OrderEvent, "amount" | "note" | "actor">> & {
    /** Sends no mail, because its readers have had one that says the same. */
    isQuiet?: boolean;
  };

interface Mailing {
  shopper?: Mail["kind"];
  shop?: Mail["kind"];
  /** The orders that it is for. A cash order is confirmed when it is placed, and a card order once it is paid. */
  only?: "cash" | "card" | "confirmed";
}

const CONFIRMATION = { shopper: "confirmation", shop: "newOrder" } as const;

const MAILINGS: Record<OrderEvent["kind"], Mailing> = {
  placed: { ...CONFIRMATION, only: "cash" },
  switchedToCash: CONFIRMATION,
  paid: { ...CONFIRMATION, only: "card" },
  corrected: { shopper: "confirmation", only: "confirmed" },
  shipped: { shopper: "shipped" },
  cancelled: { shopper: "cancelled", only: "confirmed" },
  refunded: { shopper: "refunded" },
  refundFailed: { shop: "refundFailed" },
  strayPayment: { shop: "strayPayment" },
  cardTrouble: { shop: "cardTrouble" },
  disputed: { shop: "disputed" },
  disputeWon: { shop: "disputeWon" },
  disputeLost: { shop: "disputeLost" },
};

/**
 * Adds an event to an order's history and queues its mail, in one statement. Call it once for each real change, after
 * the order's row has been written, and in the same transaction.
 */
export async function recordEvent(tx: Transaction, orderId: number, event: NewEvent): Promise<void> {
  const { kind, amount = null, note = null, actor = "", isQuiet } = event;
  const { shopper = null, shop = null, only = null } = isQuiet ? {} : MAILINGS[kind];
  await tx`
    WITH recorded AS (
      INSERT INTO order_events (order_id, kind, amount, note, actor)
      VALUES (${orderId}, ${kind}, ${amount}, ${note ?? ""}, ${actor})
    )
    INSERT INTO mail (kind, recipient, locale, order_id, amount, note)
    SELECT m.kind, m.recipient, m.locale, o.id, ${amount}::bigint, ${note}::text
    FROM orders o,
      LATERAL (VALUES (${shopper}::text, o.email, o.locale), (${shop}, NULL, 'en')) AS m (kind, recipient, locale)
    WHERE o.id = ${orderId} AND m.kind IS NOT NULL AND m.recipient IS DISTINCT FROM '' AND CASE ${only}::text
      WHEN 'confirmed' THEN o.payment = 'cash' OR o.paid_at IS NOT NULL
      ELSE coalesce(o.payment = ${only}, true) END`;
}

/** Oldest first. A step that an earlier release or plain SQL took has no event, and is read from the order's own times. */
export async function readHistory(sql: Queryable, order: Order): Promise<OrderEvent[]> {
  const { kind, at, amount, note, actor, orderId, id } = orderEvents;
  const events = await orm(sql)
    .select({ kind, at, amount, note, actor })
    .from(orderEvents)
    .where(eq(orderId, order.id))
    .orderBy(id);
  const steps = (["placed", "paid", "shipped", "cancelled"] as const).flatMap((kind) => {
    const at = order[`${kind}At`];
    return at && !events.some((event) => event.kind === kind) ? [{ kind, at, amount: null, note: "", actor: "" }] : [];
  });
  return [...steps, ...events].sort((a, b) => a.at.getTime() - b.at.getTime());
}
