import { createHmac } from "node:crypto";
import { sameSecret } from "@cho-pho/cache/http";
import type { Queryable } from "@/db/client";
import { type Order, type Owners, readOrder } from "./read";

/**
 * The secret in a mailed link. It covers the order's time too, because a restored backup gives numbers out again, and
 * its recipient once the e-mail address has been corrected.
 */
export async function orderKey(
  sql: Queryable,
  secret: string,
  { id, placedAt }: Order,
  recipient: string,
): Promise<string> {
  const [corrected] = await sql`SELECT FROM orders WHERE id = ${id} AND email_corrected`;
  const signed = `${id} ${placedAt.getTime()}${corrected ? ` ${recipient}` : ""}`;
  return createHmac("sha256", secret).update(signed).digest("base64url");
}

interface Viewer {
  owners: Owners;
  /** From a mailed link, or empty. It lets anyone read the order, and nobody change it. */
  key: string;
}

export async function openOrder(
  sql: Queryable,
  secret: string,
  { owners, key }: Viewer,
  id: number,
): Promise<{ order: Order; isOwner: boolean }> {
  try {
    return { order: await readOrder(sql, owners, id), isOwner: true };
  } catch (error) {
    const order = key && (await readOrder(sql, "everyone", id));
    if (!order || !sameSecret(key, await orderKey(sql, secret, order, order.email))) throw error;
    return { order, isOwner: false };
  }
}
