import { and, eq } from "drizzle-orm";
import type { Fragment } from "postgres";
import type { Queryable, Sql, Transaction } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import type { Session } from "@/lib/accounts/sessions";
import { Problem } from "@/lib/platform/http/problem";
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
    await moveOrders(tx, account, tx`id = ${id} AND owner = ANY(${guestOwners(shopper)})`);
    const order = await readOrder(tx, [account], id);
    if (!(await readAddress(tx, session))) await saveAddress(tx, session, order);
    return order;
  });
}

/** Moves all of this browser's guest orders into the account, and returns their number. */
export function claimGuestOrders(writer: Sql, shopper: Shopper, { user }: Session): Promise<number> {
  return transaction(writer, (tx) => moveOrders(tx, accountOwner(user.id), tx`owner = ANY(${guestOwners(shopper)})`));
}

/** The guest orders that were placed with an account's address. It learns nothing of them until that is verified. */
export async function countOrdersByEmail(sql: Queryable, user: Session["user"]): Promise<number> {
  if (!user.emailVerified) return 0;
  const [{ count }] = await sql<[{ count: number }]>`SELECT count(*) FROM orders WHERE ${placedWith(sql, user.email)}`;
  return count;
}

/** Moves them all into the account, from whichever browser, and returns their number. */
export function claimOrdersByEmail(writer: Sql, { user }: Session): Promise<number> {
  if (!user.emailVerified) throw new Problem(403, "Confirm the account's e-mail address first.");
  return transaction(writer, (tx) => moveOrders(tx, accountOwner(user.id), placedWith(tx, user.email)));
}

function placedWith(sql: Queryable, email: string): Fragment {
  return sql`lower(email) = lower(${email}) AND email <> '' AND owner NOT LIKE 'user:%'`;
}

async function moveOrders(tx: Transaction, account: string, which: Fragment): Promise<number> {
  // The account's checkouts wait for this, so none can take an order's key meanwhile.
  await lockCart(tx, account);
  // A key is unique for its owner, and the account or another of these orders may have used the same one.
  const { count } = await tx`
    UPDATE orders o SET owner = ${account}, idempotency_key = CASE
      WHEN EXISTS (SELECT FROM orders WHERE owner = ${account} AND idempotency_key = o.idempotency_key)
        OR id NOT IN (SELECT min(id) FROM orders WHERE ${which} GROUP BY idempotency_key)
      THEN gen_random_uuid()::text ELSE idempotency_key END
    WHERE ${which}`;
  return count;
}

/** Takes a guest's orders away from their browser. They are still delivered, and the admin still sees them. */
export async function forgetGuestOrders(sql: Queryable, shopper: Shopper): Promise<void> {
  await orm(sql)
    .update(orders)
    .set({ owner: expr`'forgotten:' || ${orders.id}` })
    .where(isAnyOf(orders.owner, guestOwners(shopper)));
}
