import { cardTags } from "../cards";
import { tags } from "../tags";
import type { Card, CategoryLink } from "../views";
import { type Catalog, type Page, type PageRequest, shownCategories } from "./page";

export async function loadHome(
  catalog: Catalog,
  { locale }: PageRequest,
): Promise<Page<{ categories: CategoryLink[]; featured: Card[] }>> {
  const [categories, covers, ids] = await Promise.all([
    shownCategories(catalog, locale),
    catalog.covers().then((all) => all.filter(({ lendsPicture }) => lendsPicture)),
    catalog.featuredIds(),
  ]);
  const [featured, coverCards] = await Promise.all([
    catalog.cards(ids),
    catalog.cards(covers.map(({ productId }) => productId)),
  ]);
  const pictures = new Map(
    covers.map(({ categoryId, productId }) => [categoryId, coverCards.find(({ id }) => id === productId)?.picture]),
  );
  return {
    view: {
      categories: categories.map(({ id, link }) => ({ ...link, picture: pictures.get(id) ?? link.picture })),
      featured,
    },
    tags: [tags.listings("all"), tags.assortment, ...new Set([...featured, ...coverCards].flatMap(cardTags))],
  };
}
