import type { Shop } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { getCards } from "../cards";
import { getCategories } from "../categories";
import { getFeaturedIds } from "../featured";
import { getProduct } from "../product";
import { tags } from "../tags";
import type { Page, PageName, Views } from "../views";
import { loadCategory, loadSale, loadSearch } from "./listings";
import type { PageRequest } from "./request";

const RELATED = 4;

const LOADERS: { [Name in PageName]: (shop: Shop, request: PageRequest) => Promise<Page<Views[Name]>> } = {
  home: loadHome,
  product: loadProduct,
  category: loadCategory,
  sale: loadSale,
  search: loadSearch,
};

/** All that a public page shows, and what makes it stale. It throws a 400 or 404 `Problem` for a bad address. */
export function loadPage<Name extends PageName>(
  shop: Shop,
  name: Name,
  request: PageRequest,
): Promise<Page<Views[Name]>> {
  return LOADERS[name](shop, request);
}

async function loadHome(shop: Shop, { locale }: PageRequest): Promise<Page<Views["home"]>> {
  const [categories, ids] = await Promise.all([getCategories(shop, locale), getFeaturedIds(shop)]);
  const featured = await getCards(shop, ids);
  return {
    view: { categories: categories.map(({ link }) => link), featured },
    tags: [tags.listings("all"), ...featured.map((card) => tags.product(card.id))],
  };
}

/** Two Redis round trips: the product, then its neighbours' cards. */
async function loadProduct(shop: Shop, { locale, param }: PageRequest): Promise<Page<Views["product"]>> {
  const id = parseId(param);
  const record = await getProduct(shop, id, locale);
  if (!record) throw new Problem(404, `There is no product ${id}.`);
  const { product, category, socialImage, categoryId, neighbours } = record;
  const related = (await getCards(shop, neighbours, categoryId)).slice(0, RELATED);
  return {
    view: { product, category, related, socialImage },
    tags: [tags.category(categoryId), ...[product, ...related].map((card) => tags.product(card.id))],
  };
}
