import { and, eq } from "drizzle-orm";
import type { Sql, Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { cartLines, carts } from "@/db/schema/checkout";
import { transaction } from "@/db/transaction";
import { CART_DAYS, MAX_LINES, MAX_QUANTITY } from "./limits";
import { type Cart, readCart } from "./read";
import { refusal } from "./refusal";

export interface Item {
  productId: number;
  quantity: number;
}

export interface Addition extends Item {
  /** Sent by the product page. It names one showing of that page, or is empty if the page ran no script. */
  tapKey?: string;
}

/** How long the same addition counts as a double tap. Without a key, only the time tells it from a second visit. */
const DOUBLE_TAP_SECONDS = { keyed: 30, unkeyed: 2 };

/** Adds to a line. A cart reserves nothing, so stock is left for checkout to decide. */
export function addToCart(writer: Sql, owner: string, { productId, quantity, tapKey }: Addition): Promise<Cart> {
  const tap = tapKey === undefined ? null : `${quantity} ${tapKey}`;
  const seconds = DOUBLE_TAP_SECONDS[tapKey ? "keyed" : "unkeyed"];
  return transaction(writer, async (tx) => {
    await lockCart(tx, owner);
    const [{ others, held, repeated }] = await tx<[{ others: number; held: number; repeated: boolean | null }]>`
      SELECT count(*) FILTER (WHERE product_id <> ${productId}) AS others,
             coalesce(sum(quantity) FILTER (WHERE product_id = ${productId}), 0) AS held,
             bool_or(product_id = ${productId} AND last_tap = ${tap}
                     AND last_tap_at > now() - make_interval(secs => ${seconds})) AS repeated
      FROM cart_lines WHERE owner = ${owner}`;
    if (repeated) return readCart(tx, owner);
    if (held + quantity > MAX_QUANTITY) {
      throw refusal(409, "quantity", `A cart holds at most ${MAX_QUANTITY} of a product, and this one has ${held}.`);
    }
    if (held === 0 && others >= MAX_LINES) throw refusal(409, "full", `A cart holds at most ${MAX_LINES} products.`);
    const { count } = await tx`
      INSERT INTO cart_lines (owner, product_id, quantity, name, seen_price, last_tap, last_tap_at)
      SELECT ${owner}, p.id, ${held + quantity}, p.name, offer.price, ${tap}, now()
      FROM products p, price_at(p.id, p.price, now()) AS offer WHERE p.id = ${productId} AND NOT p.archived
      ON CONFLICT (owner, product_id) DO UPDATE SET quantity = excluded.quantity, seen_price = excluded.seen_price,
        last_tap = excluded.last_tap, last_tap_at = excluded.last_tap_at`;
    if (count === 0) throw refusal(404, "unknown", `There is no product ${productId}.`);
    return readCart(tx, owner);
  });
}

/** Sets the quantities of lines. Zero removes one, and removing twice is no error. A missing line holds up no other. */
export async function updateCart(writer: Sql, owner: string, ...items: Item[]): Promise<Cart> {
  const cart = await transaction(writer, async (tx) => {
    await lockCart(tx, owner);
    for (const { productId, quantity } of items) {
      if (quantity === 0) {
        await orm(tx)
          .delete(cartLines)
          .where(and(eq(cartLines.owner, owner), eq(cartLines.productId, productId)));
      } else {
        await tx`
          UPDATE cart_lines SET quantity = ${quantity}, seen_price = offer.price, last_tap = NULL
          FROM products p, price_at(p.id, p.price, now()) AS offer
          WHERE owner = ${owner} AND product_id = ${productId} AND p.id = product_id`;
      }
    }
    return readCart(tx, owner);
  });
  const held = new Set(cart.lines.map(({ productId }) => productId));
  const missing = items.find(({ productId, quantity }) => quantity > 0 && !held.has(productId));
  if (missing) throw refusal(404, "missing", `Product ${missing.productId} is not in the cart.`);
  return cart;
}

/** Moves a guest's lines and code into an account's cart. It may pass the limit on lines, so that nothing is dropped. */
export function mergeCarts(writer: Sql, guest: string, account: string): Promise<void> {
  return transaction(writer, async (tx) => {
    const [held] = await orm(tx).select().from(carts).where(eq(carts.owner, guest)).for("update");
    if (!held) return;
    await lockCart(tx, account);
    await tx`
      INSERT INTO cart_lines AS kept (owner, product_id, quantity, name, seen_price, added_at)
      SELECT ${account}, product_id, quantity, name, seen_price, added_at FROM cart_lines WHERE owner = ${guest}
      ON CONFLICT (owner, product_id) DO UPDATE SET quantity = least(kept.quantity + excluded.quantity, ${MAX_QUANTITY})`;
    const { discountCode } = held;
    if (discountCode) await orm(tx).update(carts).set({ discountCode }).where(eq(carts.owner, account));
    await orm(tx).delete(carts).where(eq(carts.owner, guest));
  });
}

/** Makes the cart if need be, renews it, and holds it until the transaction ends. */
export async function lockCart(tx: Transaction, owner: string): Promise<void> {
  const expiresAt = expr`now() + make_interval(days => ${CART_DAYS})`;
  await orm(tx)
    .insert(carts)
    .values({ owner, expiresAt })
    .onConflictDoUpdate({ target: carts.owner, set: { expiresAt } });
}

const SWEPT_AT_ONCE = 1000;

/** Deletes abandoned carts, and says whether there may be more. One that is locked is in use, and is passed over. */
export async function sweepCarts(sql: Sql): Promise<boolean> {
  const { count } = await sql`
    DELETE FROM carts WHERE owner IN (
      SELECT owner FROM carts WHERE expires_at < now() LIMIT ${SWEPT_AT_ONCE} FOR UPDATE SKIP LOCKED
    )`;
  return count === SWEPT_AT_ONCE;
}
