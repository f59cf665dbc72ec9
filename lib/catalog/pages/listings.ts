import type { Shop } from "@/lib/origin/services";
import { quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { Redirect } from "@/lib/platform/http/redirect";
import { pathTo } from "@/lib/routes";
import { getCards } from "../cards";
import { getCategories } from "../categories";
import { dependsOnOffers, PAGE_SIZE, parseListingQuery, type Selection } from "../listing-query";
import { getListing } from "../listings";
import { parseSearchQuery, search } from "../search/search";
import { socialImagePath } from "../social/path";
import { type Scope, tags } from "../tags";
import type { Listing, Page, PageName, Views } from "../views";
import type { PageRequest } from "./request";

export async function loadCategory(shop: Shop, request: PageRequest): Promise<Page<Views["category"]>> {
  const query = parseListingQuery(request.query);
  const categories = await getCategories(shop, request.locale);
  const found = categories.find(({ link }) => link.slug === request.param.toLowerCase());
  if (!found) throw new Problem(404, `There is no category ${quote(request.param)}.`);
  const { id, link } = found;
  if (link.slug !== request.param) throw new Redirect(urlOf("category", { ...request, param: link.slug }), 308);
  const { ids, total, validUntil } = await getListing(shop, id, query);
  const listing = toListing("category", request, { query, cards: await getCards(shop, ids), total, validUntil });
  const socialImage = socialImagePath({ subject: `c${id}`, name: link.name, picture: link.picture.large });
  return {
    view: { category: link, categories: categories.map((category) => category.link), listing, socialImage },
    tags: [tags.category(id), ...listingTags(id, query, listing)],
    validUntil,
  };
}

export async function loadSale(shop: Shop, request: PageRequest): Promise<Page<Views["sale"]>> {
  const query = parseListingQuery(request.query);
  const onSale = { ...query, sale: true };
  const { ids, total, validUntil } = await getListing(shop, "all", onSale);
  const listing = toListing("sale", request, { query, cards: await getCards(shop, ids), total, validUntil });
  return { view: { listing }, tags: listingTags("all", onSale, listing), validUntil };
}

export async function loadSearch(shop: Shop, request: PageRequest): Promise<Page<Views["search"]>> {
  const query = parseListingQuery(request.query);
  const q = parseSearchQuery(request.query.get("q"));
  const { cards, total, validUntil, substitute } = await search(shop, q, query);
  const listing = toListing("search", request, { query, cards, total, validUntil });
  return { view: { q, substitute, listing }, tags: listingTags("all", query, listing), validUntil };
}

/** An empty listing still has its first page. Lists shrink under open links, so a page past the end leads to the last. */
function toListing(name: PageName, request: PageRequest, found: Omit<Listing, "pages">): Listing {
  const pages = Math.max(1, Math.ceil(found.total / PAGE_SIZE));
  if (found.query.page <= pages) return { ...found, pages };
  const query = new URLSearchParams(request.query);
  if (pages > 1) query.set("page", `${pages}`);
  else query.delete("page");
  throw new Redirect(urlOf(name, { ...request, query }));
}

function urlOf(name: PageName, { locale, param, query }: PageRequest): string {
  return pathTo(name, locale, param) + (query.size > 0 ? `?${query}` : "");
}

/** Whatever purges `listings` purges `offers` too, so one of the two is enough. */
function listingTags(scope: Scope, selection: Selection, { cards }: Listing): string[] {
  const tag = dependsOnOffers(selection) ? tags.offers : tags.listings;
  return [tag(scope), ...cards.map(({ id }) => tags.product(id))];
}
