import { eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { categories, PLACEHOLDER_PICTURE_ID, pictures } from "@/db/schema/catalog";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PICTURE } from "./cards";
import type { CategoryLink } from "./views";

export interface Category {
  id: number;
  link: CategoryLink;
}

/** The storefront's order. Categories that were never placed come last. */
export const CATEGORY_ORDER = [categories.position, categories.id] as const;

export async function loadCategories(sql: Queryable, locale: Locale): Promise<Category[]> {
  const { id, slug, name, nameVi, pictureId } = categories;
  const rows = await orm(sql)
    .select({
      id,
      slug,
      name: locale === "vi" ? expr<string>`coalesce(nullif(${nameVi}, ''), ${name})` : name,
      picture: PICTURE,
    })
    .from(categories)
    .innerJoin(pictures, eq(pictures.id, pictureId))
    .orderBy(...CATEGORY_ORDER);
  return rows.map(({ id, ...link }) => ({ id, link }));
}

/** A category's first product. An empty category has no cover. */
export interface Cover {
  categoryId: number;
  productId: number;
  /** The category has no picture, so this product's stands for it. */
  lendsPicture: boolean;
}

export async function loadCovers(sql: Queryable): Promise<Cover[]> {
  const rows = await sql<Cover[]>`
    SELECT c.id AS category_id, first.id AS product_id, c.picture_id = ${PLACEHOLDER_PICTURE_ID} AS lends_picture
    FROM categories c, LATERAL (SELECT id FROM products WHERE category_id = c.id AND NOT archived ORDER BY category_id, id LIMIT 1) AS first`;
  return [...rows];
}
