import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { perShop, type Shop } from "@/lib/origin/services";
import { keys } from "./tags";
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

const cards = perShop("cards", ({ cache, sql }) =>
  cache.family<number, CardRecord>({
    version: 1,
    key: keys.product,
    variant: () => "card",
    load: (ids) => loadCards(sql, ids),
  }),
);

/** In the order asked, without the products that are gone or, given `categoryId`, have left that category. */
export async function getCards(shop: Shop, ids: number[], categoryId?: number): Promise<Card[]> {
  const { values } = await cards(shop).getMany(ids);
  return values.flatMap((record) =>
    record && record.categoryId === (categoryId ?? record.categoryId) ? record.card : [],
  );
}
