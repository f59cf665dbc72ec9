import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Sql, Transaction } from "@/db/client";
import { orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { missingFields } from "@/lib/checkout/delivery/destination";
import { zoneOf } from "@/lib/checkout/delivery/quote";
import { readZones } from "@/lib/checkout/delivery/zones";
import { delivery } from "@/lib/checkout/orders/delivery";
import { recordEvent } from "@/lib/checkout/orders/history";
import type { Order } from "@/lib/checkout/orders/read";
import { badFields, Problem } from "@/lib/platform/http/problem";
import { changedFields, conflict } from "../conflict";
import { changeOrder } from "./fulfil";

const DESTINATION = ["name", "phone", "address", "postcode"] as const;
const FIELDS = [...DESTINATION, "email", "tracking"] as const;

/** Checkout's rules hold. What is left out stays as it is, and an empty text clears its field. */
export const correction = z
  .strictObject({
    ...delivery.shape,
    country: z.never("decided the order's tax and delivery, so cancel the order and place another"),
    tracking: z.string().trim().max(0, "can only be cleared here: ship the order again to change it"),
    /** The fields as the editor saw them. The correction is refused if one has changed since. */
    was: z.partialRecord(z.enum(FIELDS), z.string()),
  })
  .partial();

/** The history keeps what was replaced. Sending the same correction again changes nothing. */
export function correctOrder(
  writer: Sql,
  id: number,
  { was = {}, ...given }: z.output<typeof correction>,
  actor: string,
): Promise<Order> {
  const wanted = Object.fromEntries(FIELDS.filter((name) => name in given).map((name) => [name, given[name] ?? ""]));
  return changeOrder(writer, id, async (tx, order) => {
    const stale = changedFields(order, was, wanted);
    if (stale.length > 0) throw conflict(stale, { order });
    const changed = FIELDS.filter((name) => name in wanted && wanted[name] !== order[name]);
    if (changed.length === 0) return;
    const isOpen = order.status === "placed";
    if (!isOpen && DESTINATION.some((name) => changed.includes(name))) {
      throw new Problem(409, `Order ${id} is ${order.status}, so its address can no longer be changed.`);
    }
    const missing = missingFields(zoneOf(await readZones(tx), order.country), { ...order, ...wanted });
    const cleared = missing.filter(({ field }) => changed.some((name) => name === field));
    if (cleared.length > 0) throw badFields(400, cleared);
    await orm(tx)
      .update(orders)
      .set({ ...wanted, emailCorrected: changed.includes("email") || undefined })
      .where(eq(orders.id, id));
    // A new address gets one confirmation, whether or not the old one did.
    const needsMail = changed.includes("email") && !(await redirectMail(tx, id)).includes("confirmation") && isOpen;
    const note = changed.map((name) => `${name} was “${order[name]}”`).join(", ");
    await recordEvent(tx, id, { kind: "corrected", note, actor, isQuiet: !needsMail });
  });
}

/**
 * Queues the shopper's unsent mail for the order's present address, and returns its kinds. The rows are new, so that
 * a send to the old address that is under way cannot mark them as done. Mail that was only kept stays so.
 */
async function redirectMail(tx: Transaction, orderId: number): Promise<string[]> {
  const moved = await tx<{ kind: string; status: string }[]>`
    WITH unsent AS (
      DELETE FROM mail WHERE order_id = ${orderId} AND recipient IS NOT NULL AND status <> 'sent'
      RETURNING *
    )
    INSERT INTO mail (kind, recipient, locale, order_id, amount, note, status)
    SELECT m.kind, o.email, m.locale, o.id, m.amount, m.note, CASE m.status WHEN 'kept' THEN 'kept' ELSE 'queued' END
    FROM unsent m JOIN orders o ON o.id = m.order_id
    WHERE o.email <> '' ORDER BY m.id
    RETURNING kind, status`;
  return moved.filter(({ status }) => status === "queued").map(({ kind }) => kind);
}
