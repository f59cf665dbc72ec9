import type { Queryable } from "@/db/client";
import { perShop, type Shop } from "@/lib/origin/services";
import type { Locale } from "@/lib/platform/i18n/locale";
import { categoryName } from "./columns";
import { singly } from "./singly";
import { keys } from "./tags";
import type { CategoryLink } from "./views";

export interface Category {
  id: number;
  link: CategoryLink;
}

async function loadCategories(sql: Queryable, locale: Locale): Promise<Category[]> {
  const rows = await sql<{ id: number; slug: string; name: string; small: string; large: string }[]>`
    SELECT c.id, c.slug, ${categoryName(sql, locale)} AS name, picture.small, picture.large
    FROM categories c JOIN pictures picture ON picture.id = c.picture_id ORDER BY c.id`;
  return rows.map(({ id, slug, name, small, large }) => ({ id, link: { slug, name, picture: { small, large } } }));
}

const categories = perShop("categories", ({ cache, sql }) =>
  cache.family<Locale, Category[]>({
    version: 1,
    key: () => keys.categories,
    variant: (locale) => locale,
    ...singly((locale: Locale) => loadCategories(sql, locale)),
  }),
);

export async function getCategories(shop: Shop, locale: Locale): Promise<Category[]> {
  return (await categories(shop).get(locale)) ?? [];
}
