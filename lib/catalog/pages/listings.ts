import { cardTags } from "../cards";
import { dependsOnOffers, PAGE_SIZE, parseListingQuery, type Selection } from "../listing-query";
import { parseSearchQuery } from "../search/query";
import { socialImagePath } from "../social/path";
import { type Scope, tags } from "../tags";
import type { CategoryLink, Listing, Substitute } from "../views";
import { type Catalog, Moved, missingSlug, type Page, type PageRequest, shownCategories } from "./page";

interface CategoryView {
  category: CategoryLink;
  categories: CategoryLink[];
  listing: Listing;
  socialImage: string;
}

export async function loadCategory(catalog: Catalog, request: PageRequest): Promise<Page<CategoryView>> {
  const query = parseListingQuery(request.query, request.locale);
  const found = (await catalog.categories(request.locale)).find(
    ({ link }) => link.slug === request.param.toLowerCase(),
  );
  if (!found) throw await missingSlug(catalog, "categories", request);
  const { id, link } = found;
  if (link.slug !== request.param) throw new Moved({ ...request, param: link.slug }, 308);
  const { ids, total, validUntil } = await catalog.listing(id, query);
  const listing = toListing(request, { query, categoryId: id, cards: await catalog.cards(ids), total, validUntil });
  const categories = await shownCategories(catalog, request.locale);
  const socialImage = socialImagePath({ subject: `c${id}`, name: link.name, picture: link.picture.large });
  return {
    view: { category: link, categories: categories.map((category) => category.link), listing, socialImage },
    tags: [tags.category(id), tags.assortment, ...listingTags(id, query, listing)],
    validUntil,
  };
}

export async function loadSale(catalog: Catalog, request: PageRequest): Promise<Page<{ listing: Listing }>> {
  const query = parseListingQuery(request.query, request.locale);
  const onSale = { ...query, sale: true };
  const { ids, total, validUntil } = await catalog.listing("all", onSale);
  const listing = toListing(request, { query, cards: await catalog.cards(ids), total, validUntil });
  return { view: { listing }, tags: listingTags("all", onSale, listing), validUntil };
}

export async function loadSearch(
  catalog: Catalog,
  request: PageRequest,
): Promise<Page<{ q: string; substitute: Substitute | null; listing: Listing }>> {
  const query = parseListingQuery(request.query, request.locale);
  const q = parseSearchQuery(request.query.get("q"));
  const { cards, total, validUntil, substitute } = await catalog.search(q, query);
  const listing = toListing(request, { query, cards, total, validUntil });
  return { view: { q, substitute, listing }, tags: listingTags("all", query, listing), validUntil };
}

/** An empty listing still has its first page. Lists shrink under open links, so a page past the end leads to the last. */
function toListing(request: PageRequest, found: Omit<Listing, "pages">): Listing {
  const pages = Math.max(1, Math.ceil(found.total / PAGE_SIZE));
  if (found.query.page <= pages) return { ...found, pages };
  const query = new URLSearchParams(request.query);
  if (pages > 1) query.set("page", `${pages}`);
  else query.delete("page");
  throw new Moved({ ...request, query });
}

/** Whatever purges `listings` purges `offers` too, so one of the two is enough. */
function listingTags(scope: Scope, selection: Selection, { cards }: Listing): string[] {
  const tag = dependsOnOffers(selection) ? tags.offers : tags.listings;
  return [tag(scope), ...cards.flatMap(cardTags)];
}
