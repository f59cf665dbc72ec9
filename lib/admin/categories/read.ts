import { eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { categories, PLACEHOLDER_PICTURE_ID, pictures, productIndex } from "@/db/schema/catalog";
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
  const rows = await orm(sql)
    .select({
      id,
      slug,
      name,
      nameVi,
      picture: expr<string | null>`CASE WHEN ${pictureId} <> ${PLACEHOLDER_PICTURE_ID} THEN ${pictures.large} END`,
      thumbnail: pictures.small,
      products: orm(sql).$count(productIndex, eq(productIndex.categoryId, id)),
    })
    .from(categories)
    .innerJoin(pictures, eq(pictures.id, pictureId))
    .orderBy(...CATEGORY_ORDER);
  return rows.map((row, position) => ({ ...row, position }));
}

export async function readCategory(sql: Queryable, id: number): Promise<AdminCategory> {
  const category = (await listCategories(sql)).find((other) => other.id === id);
  if (!category) throw new Problem(404, `There is no category ${id}.`);
  return category;
}
