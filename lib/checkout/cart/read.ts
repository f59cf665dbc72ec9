import type { Queryable } from "@/db/client";
import { picturedProducts } from "@/lib/catalog/cards";
import { englishName } from "@/lib/catalog/variants";
import type { Locale } from "@/lib/platform/i18n/locale";
import { NO_SAVING, type Saving } from "../delivery/quote";
import { type Buyer, withCode } from "../discounts/judge";
import type { CodeProblem } from "./refusal";

export interface CartLine {
  productId: number;
  sku: string;
  name: string;
  /** Empty if there is none, or if it is the same as `name`. */
  nameEn: string;
  /** A variant's options, such as “Size: M, Colour: Red”. */
  options: string;
  picture: string;
  quantity: number;
  price: number;
  /** The price when the shopper last changed this line, or on a page of theirs that a newer price overtook. */
  seenPrice: number;
  /** Null is stock that nobody counts. What the shopper's own unpaid order holds is theirs to order again. */
  stock: number | null;
  categoryId: number;
  /** Its share of the cart's discount. */
  discount: number;
}

/** A discount code that a shopper has entered, whether or not it applies. */
export interface CartCode {
  text: string;
  problem?: CodeProblem;
  minTotal: number;
}

export interface Cart {
  lines: CartLine[];
  /** Products that have been archived or deleted since. They are neither charged nor ordered. */
  withdrawn: Pick<CartLine, "productId" | "name" | "options">[];
  /** The goods, before any discount. */
  subtotal: number;
  code?: CartCode;
  saving: Saving;
  expiresAt: Date | undefined;
}

export const EMPTY_CART: Cart = { lines: [], withdrawn: [], subtotal: 0, saving: NO_SAVING, expiresAt: undefined };

/** A cart, priced by PostgreSQL as of this statement. In a transaction, `now()` would be before any wait for locks. */
export async function readCart(sql: Queryable, owner: string, buyer?: Buyer): Promise<Cart> {
  // A cart without lines gives one row, for its code.
  const found = await sql<(CartLine & { sold: boolean; expiresAt: Date; discountCode: string })[]>`
    SELECT l.product_id, p.sku, coalesce(p.name, l.name) AS name, ${englishName(sql, "en")} AS name_en,
           picture.small AS picture, l.quantity, offer.price, l.seen_price, p.id IS NOT NULL AS sold, carts.expires_at,
           p.category_id, 0 AS discount, carts.discount_code,
           CASE WHEN p.stock < l.quantity THEN p.stock + held_for(l.owner, p.id) ELSE p.stock END AS stock,
           (SELECT coalesce(string_agg(o.name || ': ' || o.value, ', ' ORDER BY o.place), '')
            FROM products variant JOIN product_groups g ON g.id = variant.group_id,
                 unnest(g.option_names, variant.options) WITH ORDINALITY AS o (name, value, place)
            WHERE variant.id = l.product_id AND o.value <> '') AS options
    FROM carts
    LEFT JOIN cart_lines l USING (owner)
    LEFT JOIN (${picturedProducts(sql)}) ON p.id = l.product_id AND NOT p.archived
    CROSS JOIN price_at(p.id, p.price, statement_timestamp()) AS offer
    WHERE carts.owner = ${owner}
    ORDER BY l.added_at, l.product_id`;
  const rows = found.filter(({ productId }) => productId !== null);
  const lines = rows.filter(({ sold }) => sold);
  const cart = {
    lines,
    withdrawn: rows.filter(({ sold }) => !sold).map(({ productId, name, options }) => ({ productId, name, options })),
    subtotal: lines.reduce((sum, { price, quantity }) => sum + price * quantity, 0),
    saving: NO_SAVING,
    expiresAt: rows[0]?.expiresAt,
  };
  const code = found[0]?.discountCode;
  return code ? withCode(sql, cart, code, owner, buyer) : cart;
}

export function isShort({ quantity, stock }: CartLine): boolean {
  return stock !== null && quantity > stock;
}

/** A line's name, told apart from those of its product's other variants. In English, its English name follows. */
export function lineName(
  { name, nameEn, options }: { name: string; nameEn?: string; options: string },
  locale?: Locale,
): string {
  const names = locale === "en" && nameEn ? `${name} · ${nameEn}` : name;
  return options ? `${names} (${options})` : names;
}

/** The cart as the API gives it. `options` is for variants, and `stock` and `withdrawn` appear only when they stand in the shopper's way. */
export function cartJson({ lines, withdrawn, subtotal, code, saving }: Cart): object {
  const named = ({ productId, name, options }: Cart["withdrawn"][number]): object => ({
    productId,
    name,
    ...(options && { options }),
  });
  return {
    lines: lines.map((line) => {
      const { quantity, price, stock } = line;
      return { ...named(line), quantity, price, ...(isShort(line) && { stock }) };
    }),
    total: subtotal - saving.discount,
    ...(code && { subtotal, ...saving, discountCode: code.text, discountProblem: code.problem }),
    ...(withdrawn.length > 0 && { withdrawn: withdrawn.map(named) }),
  };
}
