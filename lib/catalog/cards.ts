import { and, eq, not } from "drizzle-orm";
import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { categories, pictures, products } from "@/db/schema/catalog";
import type { Card } from "./views";

export interface CardRecord {
  card: Card;
  categoryId: number;
}

export const PICTURE = { small: pictures.small, large: pictures.large };

/** A product without a picture shows the first of its group's gallery, or else its category's. */
export const IS_PRODUCT_PICTURE = expr`${pictures.id} = coalesce(
  ${products.pictureId},
  (SELECT picture_id FROM group_pictures gallery WHERE gallery.group_id = ${products.groupId} ORDER BY gallery.position LIMIT 1),
  ${categories.pictureId}
)`;

/** For hand-written SQL: products `p`, each with its category `c` and the `picture` that it shows. */
export function picturedProducts(sql: Queryable): Fragment {
  return sql`
    products p JOIN categories c ON c.id = p.category_id
    JOIN pictures picture ON picture.id = coalesce(
      p.picture_id, (SELECT picture_id FROM group_pictures WHERE group_id = p.group_id ORDER BY position LIMIT 1), c.picture_id
    )`;
}

/** Straight from PostgreSQL. Unknown and archived products are left out. */
export async function loadCards(sql: Queryable, ids: number[]): Promise<Map<number, CardRecord>> {
  const { id, name, categoryId, archived } = products;
  const rows = await orm(sql)
    .select({ id, name, categoryId, picture: PICTURE })
    .from(products)
    .innerJoin(categories, eq(categories.id, categoryId))
    .innerJoin(pictures, IS_PRODUCT_PICTURE)
    .where(and(isAnyOf(id, ids), not(archived)));
  return new Map(rows.map(({ categoryId, ...card }) => [card.id, { card, categoryId }]));
}

const FEATURED = 12;

/** The home page's products: the shop's first, whatever their prices and stock. */
export async function loadFeaturedIds(sql: Queryable): Promise<number[]> {
  const { id, archived } = products;
  const rows = await orm(sql).select({ id }).from(products).where(not(archived)).orderBy(id).limit(FEATURED);
  return rows.map(({ id }) => id);
}
