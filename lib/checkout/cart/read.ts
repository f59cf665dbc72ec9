import type { Queryable } from "@/db/client";
import { picturedProducts } from "@/lib/catalog/cards";

export interface CartLine {
  productId: number;
  sku: string;
  name: string;
  picture: string;
  quantity: number;
  price: number;
  /** The price when the shopper last changed this line, or on a page of theirs that a newer price overtook. */
  seenPrice: number;
  stock: number;
}

export interface Cart {
  lines: CartLine[];
  /** Products that have been archived or deleted since. They are neither charged nor ordered. */
  withdrawn: Pick<CartLine, "productId" | "name">[];
  total: number;
  expiresAt: Date | undefined;
}

export const EMPTY_CART: Cart = { lines: [], withdrawn: [], total: 0, expiresAt: undefined };

/** A cart, priced by PostgreSQL as of this statement. In a transaction, `now()` would be before any wait for locks. */
export async function readCart(sql: Queryable, owner: string): Promise<Cart> {
  const rows = await sql<(CartLine & { sold: boolean; expiresAt: Date })[]>`
    SELECT l.product_id, p.sku, coalesce(p.name, l.name) AS name, picture.small AS picture, l.quantity,
           offer.price, l.seen_price, p.stock, p.id IS NOT NULL AS sold, carts.expires_at
    FROM cart_lines l
    JOIN carts USING (owner)
    LEFT JOIN (${picturedProducts(sql)}) ON p.id = l.product_id AND NOT p.archived
    CROSS JOIN price_at(p.id, p.price, statement_timestamp()) AS offer
    WHERE l.owner = ${owner}
    ORDER BY l.added_at, l.product_id`;
  const lines = rows.filter(({ sold }) => sold);
  return {
    lines,
    withdrawn: rows.filter(({ sold }) => !sold).map(({ productId, name }) => ({ productId, name })),
    total: lines.reduce((sum, { price, quantity }) => sum + price * quantity, 0),
    expiresAt: rows[0]?.expiresAt,
  };
}

export function isShort({ quantity, stock }: CartLine): boolean {
  return quantity > stock;
}

/** The cart as the API gives it. `stock` and `withdrawn` appear only when they stand in the shopper's way. */
export function cartJson({ lines, withdrawn, total }: Cart): object {
  return {
    lines: lines.map((line) => {
      const { productId, name, quantity, price, stock } = line;
      return { productId, name, quantity, price, ...(isShort(line) && { stock }) };
    }),
    total,
    ...(withdrawn.length > 0 && { withdrawn }),
  };
}
