import type { Queryable } from "@/db/client";
import type { Locale } from "@/lib/platform/i18n/locale";
import { picturedProducts } from "./cards";
import { categoryName, description } from "./columns";
import { socialImagePath } from "./social/path";
import type { ProductDetails } from "./views";

/** It may hold its category's name, because a change to any category empties the cache. */
export interface ProductRecord extends ProductDetails {
  categoryId: number;
  /** Only suggestions: no write to these products reaches this record, so each is checked when the page is put together. */
  neighbours: number[];
}

type Row = Record<"sku" | "name" | "description" | "small" | "large", string> &
  Record<"slug" | "categoryName" | "categorySmall" | "categoryLarge", string> & {
    id: number;
    categoryId: number;
    neighbours: number[];
  };

const NEIGHBOURS = 5;

export async function loadProducts(sql: Queryable, ids: number[], locale: Locale): Promise<Map<number, ProductRecord>> {
  const nearby = sql`SELECT id, picture_id FROM products WHERE category_id = p.category_id AND NOT archived`;
  const rows = await sql<Row[]>`
    SELECT p.id, p.sku, p.name, picture.small, picture.large, p.category_id, c.slug,
      ${description(sql, locale)} AS description,
      ${categoryName(sql, locale)} AS category_name,
      sign.small AS category_small, sign.large AS category_large,
      -- The products that follow it in its category, or else come before, with new pictures ahead of repeats.
      ARRAY(
        SELECT id FROM (
          (${nearby} AND id > p.id ORDER BY category_id, id LIMIT 12)
          UNION ALL (${nearby} AND id < p.id ORDER BY category_id DESC, id DESC LIMIT 12)
        ) AS near
        ORDER BY picture_id IS NOT DISTINCT FROM p.picture_id,
          row_number() OVER (PARTITION BY picture_id ORDER BY id < p.id, abs(id - p.id)), id < p.id, abs(id - p.id)
        LIMIT ${NEIGHBOURS}
      ) AS neighbours
    FROM ${picturedProducts(sql)} JOIN pictures sign ON sign.id = c.picture_id
    WHERE p.id = ANY(${ids}) AND NOT p.archived`;
  return new Map(rows.map((row) => [row.id, toRecord(row)]));
}

function toRecord({ id, sku, name, description, small, large, categoryId, neighbours, ...row }: Row): ProductRecord {
  return {
    product: { id, name, picture: { small, large }, sku, description },
    category: {
      slug: row.slug,
      name: row.categoryName,
      picture: { small: row.categorySmall, large: row.categoryLarge },
    },
    socialImage: socialImagePath({ subject: String(id), name, picture: large }),
    categoryId,
    neighbours,
  };
}
