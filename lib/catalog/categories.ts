import type { Queryable } from "@/db/client";
import type { Locale } from "@/lib/platform/i18n/locale";
import { categoryName } from "./columns";
import type { CategoryLink } from "./views";

export interface Category {
  id: number;
  link: CategoryLink;
}

export async function loadCategories(sql: Queryable, locale: Locale): Promise<Category[]> {
  const rows = await sql<{ id: number; slug: string; name: string; small: string; large: string }[]>`
    SELECT c.id, c.slug, ${categoryName(sql, locale)} AS name, picture.small, picture.large
    FROM categories c JOIN pictures picture ON picture.id = c.picture_id ORDER BY c.id`;
  return rows.map(({ id, slug, name, small, large }) => ({ id, link: { slug, name, picture: { small, large } } }));
}
