import { and, eq, not, type SQL } from "drizzle-orm";
import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, orm } from "@/db/orm";
import { categories, pictures, productGroups, products } from "@/db/schema/catalog";
import { tags } from "./tags";
import type { Card } from "./views";

export interface CardRecord {
  card: Card;
  categoryId: number;
}

export const PICTURE = { small: pictures.small, large: pictures.large };

/** Products `p`, each with its category `c` and its `picture`: its own, or its gallery's first, or else its category's. */
export function picturedProducts(sql: Queryable): Fragment {
  return sql`
    products p JOIN categories c ON c.id = p.category_id
    JOIN pictures picture ON picture.id = coalesce(
      p.picture_id, (SELECT picture_id FROM group_pictures WHERE group_id = p.group_id ORDER BY position LIMIT 1), c.picture_id
    )`;
}

/** A group's card shows the picture of its first variant. */
const isCardPicture = (standsAlone: SQL): SQL => expr`${pictures.id} = coalesce(
  CASE WHEN ${products.groupId} IS NULL OR ${standsAlone} THEN ${products.pictureId} ELSE (
    SELECT sibling.picture_id FROM products sibling WHERE sibling.group_id = ${products.groupId} AND NOT sibling.archived
    ORDER BY sibling.position, sibling.id LIMIT 1
  ) END,
  (SELECT picture_id FROM group_pictures gallery WHERE gallery.group_id = ${products.groupId} ORDER BY gallery.position LIMIT 1),
  ${categories.pictureId}
)`;

/**
 * Straight from PostgreSQL. Unknown and archived products are left out. A variant gives its group's card, unless it has
 * `sku`, folded as in the index.
 */
export async function loadCards(sql: Queryable, ids: number[], sku?: string): Promise<Map<number, CardRecord>> {
  const { id, name, nameEn, categoryId, groupId, options, archived } = products;
  const isNamed = sku
    ? expr<boolean>`${id} IN (SELECT id FROM product_index WHERE sku = ${sku})`
    : expr<boolean>`false`;
  const rows = await orm(sql)
    .select({ id, own: { name, nameEn }, categoryId, options, isNamed, picture: PICTURE, group: productGroups })
    .from(products)
    .innerJoin(categories, eq(categories.id, categoryId))
    .innerJoin(pictures, isCardPicture(isNamed))
    .leftJoin(productGroups, eq(productGroups.id, groupId))
    .where(and(isAnyOf(id, ids), not(archived)));
  return new Map(
    rows.map(({ id, own, categoryId, options, isNamed, picture, group }) => {
      const hasOptions = group !== null && group.optionNames.length > 0;
      const { name, nameEn } = hasOptions ? group : own;
      const card: Card = {
        id,
        name,
        nameEn: nameEn === name ? "" : nameEn,
        slug: group?.slug ?? null,
        picture,
        group: group && { id: group.id, hasOptions },
        ...(hasOptions && isNamed && { variant: options.filter(Boolean).join(" / ") }),
      };
      return [id, { card, categoryId }];
    }),
  );
}

/** What makes a card stale. */
export function cardTags({ id, group }: Card): string[] {
  return group ? [tags.product(id), tags.group(group.id)] : [tags.product(id)];
}

/** Keeps the first card of each group. Ids that were chosen earlier may since have come to share one. */
export function oneCardAGroup(cards: Card[]): Card[] {
  return cards.filter(
    ({ group }, at) => !group?.hasOptions || cards.findIndex((card) => card.group?.id === group.id) === at,
  );
}

const FEATURED = 12;

/** The home page's cards: the shop's first, whatever their prices and stock. */
export async function loadFeaturedIds(sql: Queryable): Promise<number[]> {
  const rows = await sql<{ id: number }[]>`
    SELECT id FROM product_index s
    WHERE NOT archived AND (
      group_id IS NULL OR id = (SELECT min(id) FROM product_index WHERE group_id = s.group_id AND NOT archived GROUP BY group_id)
    )
    ORDER BY id LIMIT ${FEATURED}`;
  return rows.map(({ id }) => id);
}
