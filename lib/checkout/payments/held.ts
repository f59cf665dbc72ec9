import { and, eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { orderLines } from "@/db/schema/checkout";
import { setCookie } from "@/lib/platform/http/cookies";
import type { Settings } from "@/lib/platform/settings";
import { cardPayments } from "./schema";

/** Prices are the same for everyone, so pages learn from this cookie which goods the shopper's own unpaid order holds. */
export async function heldCookie(sql: Queryable, settings: Settings, orderId: number): Promise<string> {
  const held = await orm(sql)
    .select({ id: orderLines.productId, until: cardPayments.heldUntil })
    .from(cardPayments)
    .innerJoin(orderLines, eq(orderLines.orderId, cardPayments.orderId))
    .where(and(eq(cardPayments.orderId, orderId), eq(cardPayments.status, "waiting")));
  const maxAge = Math.max(0, Math.floor(((held[0]?.until.getTime() ?? 0) - Date.now()) / 1000));
  return setCookie(settings, { name: "held", value: held.map(({ id }) => id).join("."), maxAge, httpOnly: false });
}
