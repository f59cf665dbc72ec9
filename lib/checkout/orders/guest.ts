import { and, eq } from "drizzle-orm";
import type { Queryable, Sql } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import type { Session } from "@/lib/accounts/sessions";
import { lockCart } from "../cart/edit";
import { accountOwner, guestOwner, type Shopper } from "../cart/shopper";
import { readAddress, saveAddress } from "./address";
import { type Order, readOrder } from "./read";

/** The owner of the orders that were placed in this browser without an account, if it can have any. */
export function guestOwners({ token }: Shopper): string[] {
  return token ? [guestOwner(token)] : [];
}

/** Whether this browser holds any such order, or the one with this id. */
export async function hasGuestOrder(sql: Queryable, shopper: Shopper, id?: number): Promise<boolean> {
  if (!shopper.token) return false;
  const owned = and(eq(orders.owner, guestOwner(shopper.token)), id ? eq(orders.id, id) : undefined);
  return (await orm(sql).select({ id: orders.id }).from(orders).where(owned).limit(1)).length > 0;
}

/** Moves a guest's order into the account for good. An account without a saved address takes the order's. */
export function claimOrder(writer: Sql, shopper: Shopper, session: Session, id: number): Promise<Order> {
  const account = accountOwner(session.user.id);
  return transaction(writer, async (tx) => {
    // The account's checkouts wait for this, so none can take the order's key meanwhile.
    await lockCart(tx, account);
    // A key is unique for its owner, and the account may have used this one too.
    await tx`
      UPDATE orders o SET owner = ${account}, idempotency_key = CASE
        WHEN EXISTS (SELECT FROM orders WHERE owner = ${account} AND idempotency_key = o.idempotency_key)
        THEN gen_random_uuid()::text ELSE idempotency_key END
      WHERE id = ${id} AND owner = ANY(${guestOwners(shopper)})`;
    const order = await readOrder(tx, [account], id);
    if (!(await readAddress(tx, session))) await saveAddress(tx, session, order);
    return order;
  });
}

/** Takes a guest's orders away from their browser. They are still delivered, and the admin still sees them. */
export async function forgetGuestOrders(sql: Queryable, shopper: Shopper): Promise<void> {
  await orm(sql)
    .update(orders)
    .set({ owner: expr`'forgotten:' || ${orders.id}` })
    .where(isAnyOf(orders.owner, guestOwners(shopper)));
}
