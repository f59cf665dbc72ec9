import { eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { categories, PLACEHOLDER_PICTURE_ID, pictures, products } from "@/db/schema/catalog";
import { CATEGORY_ORDER } from "@/lib/catalog/categories";
import { Problem } from "@/lib/platform/http/problem";
import type { CategoryFields } from "./fields";

/** A category as the admin sees it, straight from PostgreSQL. */
export interface AdminCategory extends CategoryFields {
  id: number;
  /** The small picture that shoppers see, which is the placeholder if it has none. */
  thumbnail: string;
  /** Archived products count too. */
  products: number;
}

export async function listCategories(sql: Queryable): Promise<AdminCategory[]> {
  const { id, slug, name, nameVi, pictureId } = categories;
  const sizes = orm(sql)
    .select({ categoryId: products.categoryId, size: expr<number>`count(*)`.as("size") })
    .from(products)
    .groupBy(products.categoryId)
    .as("sizes");
  const rows = await orm(sql)
    .select({
      id,
      slug,
      name,
      nameVi,
      picture: expr<string | null>`CASE WHEN ${pictureId} <> ${PLACEHOLDER_PICTURE_ID} THEN ${pictures.large} END`,
      thumbnail: pictures.small,
      products: expr<number>`coalesce(${sizes.size}, 0)`,
    })
    .from(categories)
    .innerJoin(pictures, eq(pictures.id, pictureId))
    .leftJoin(sizes, eq(sizes.categoryId, id))
    .orderBy(...CATEGORY_ORDER);
  return rows.map((row, position) => ({ ...row, position }));
}

export async function readCategory(sql: Queryable, id: number): Promise<AdminCategory> {
  const category = (await listCategories(sql)).find((other) => other.id === id);
  if (!category) throw new Problem(404, `There is no category ${id}.`);
  return category;
}
