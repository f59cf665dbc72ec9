import { eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { categories, pictures } from "@/db/schema/catalog";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PICTURE } from "./cards";
import type { CategoryLink } from "./views";

export interface Category {
  id: number;
  link: CategoryLink;
}

export async function loadCategories(sql: Queryable, locale: Locale): Promise<Category[]> {
  const { id, slug, name, nameVi, pictureId } = categories;
  const rows = await orm(sql)
    .select({ id, slug, name: locale === "vi" ? nameVi : name, picture: PICTURE })
    .from(categories)
    .innerJoin(pictures, eq(pictures.id, pictureId))
    .orderBy(id);
  return rows.map(({ id, ...link }) => ({ id, link }));
}
