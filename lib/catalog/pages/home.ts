import { cardTags } from "../cards";
import { tags } from "../tags";
import type { Card, CategoryLink } from "../views";
import type { Catalog, Page, PageRequest } from "./page";

export async function loadHome(
  catalog: Catalog,
  { locale }: PageRequest,
): Promise<Page<{ categories: CategoryLink[]; featured: Card[] }>> {
  const [categories, ids] = await Promise.all([catalog.categories(locale), catalog.featuredIds()]);
  const featured = await catalog.cards(ids);
  return {
    view: { categories: categories.map(({ link }) => link), featured },
    tags: [tags.listings("all"), ...featured.flatMap(cardTags)],
  };
}
