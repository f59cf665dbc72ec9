import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import type { Card } from "./views";

export interface CardRecord {
  card: Card;
  categoryId: number;
}

/** Products `p`, each with its category `c` and the `picture` that it shows. */
export function picturedProducts(sql: Queryable): Fragment {
  return sql`
    products p JOIN categories c ON c.id = p.category_id
    JOIN pictures picture ON picture.id = coalesce(p.picture_id, c.picture_id)`;
}

/** Straight from PostgreSQL. Unknown and archived products are left out. */
export async function loadCards(sql: Queryable, ids: number[]): Promise<Map<number, CardRecord>> {
  const rows = await sql<{ id: number; name: string; small: string; large: string; categoryId: number }[]>`
    SELECT p.id, p.name, picture.small, picture.large, p.category_id
    FROM ${picturedProducts(sql)} WHERE p.id = ANY(${ids}) AND NOT p.archived`;
  return new Map(
    rows.map(({ id, name, small, large, categoryId }) => [
      id,
      { card: { id, name, picture: { small, large } }, categoryId },
    ]),
  );
}

const FEATURED = 12;

/** The home page's products: the shop's first, whatever their prices and stock. */
export async function loadFeaturedIds(sql: Queryable): Promise<number[]> {
  const rows = await sql<{ id: number }[]>`SELECT id FROM products WHERE NOT archived ORDER BY id LIMIT ${FEATURED}`;
  return rows.map(({ id }) => id);
}
