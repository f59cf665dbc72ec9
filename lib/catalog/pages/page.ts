import { quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { Locale } from "@/lib/platform/i18n/locale";
import type { Shop } from "@/lib/platform/shop";
import type { Category, Cover } from "../categories";
import type { SlugOwner } from "../former-slugs";
import type { Slice } from "../listing-sql";
import type { ProductRecord, SlugRecord } from "../product";
import type { Searcher } from "../search/search";
import type { Scope } from "../tags";
import type { TextPage } from "../text-pages";
import type { Card, ListingQuery } from "../views";

/** What the loaders of public pages read. `lib/cached.ts` puts the cache behind it. */
export interface Catalog extends Searcher {
  shop(): Promise<Shop>;
  textPage(slug: string): Promise<Record<Locale, TextPage> | null>;
  categories(locale: Locale): Promise<Category[]>;
  covers(): Promise<Cover[]>;
  product(id: number, locale: Locale): Promise<ProductRecord | null>;
  slug(slug: string): Promise<SlugRecord | null>;
  /** Today's slug of the category or text page that once had this one. */
  movedSlug(owner: SlugOwner, former: string): Promise<string | undefined>;
  /** In the order asked, without the products that are gone or, given `categoryId`, have left that category. */
  cards(ids: number[], categoryId?: number): Promise<Card[]>;
  featuredIds(): Promise<number[]>;
  listing(scope: Scope, query: ListingQuery): Promise<Slice>;
}

export interface PageRequest {
  locale: Locale;
  /** The id or slug in the path. */
  param: string;
  query: URLSearchParams;
}

/** All that a public page shows, and what makes it stale. */
export interface Page<View> {
  view: View;
  /** What the edge can purge the page by. */
  tags: string[];
  /** The tags of anything else that the loader read, and whose change could bring it onto the page. */
  unshownTags?: string[];
  /** When the view stops being true because a sale starts or ends, in epoch milliseconds. */
  validUntil?: number | null;
}

/** It throws a 400 or 404 `Problem` for a bad address, and `Moved` for one that has a better form. */
export type PageLoader = (catalog: Catalog, request: PageRequest) => Promise<Page<unknown>>;

/** What was asked for is on the same route, under another language, parameter or query. */
export class Moved extends Error {
  constructor(
    readonly to: PageRequest,
    readonly status: 307 | 308 = 307,
  ) {
    super("The page is at another address");
  }
}

/** The error for a slug that is not in use: a redirect if it once was, and otherwise a 404. */
export async function missingSlug(catalog: Catalog, owner: SlugOwner, request: PageRequest): Promise<Error> {
  const param = await catalog.movedSlug(owner, request.param.toLowerCase());
  if (param) return new Moved({ ...request, param }, 308);
  return new Problem(404, `There is no ${owner === "categories" ? "category" : "page"} ${quote(request.param)}.`);
}

/** The categories that the storefront links to: those that have a product. A page that shows them carries `tags.assortment`. */
export async function shownCategories(
  catalog: Pick<Catalog, "categories" | "covers">,
  locale: Locale,
): Promise<Category[]> {
  const [categories, covers] = await Promise.all([catalog.categories(locale), catalog.covers()]);
  const filled = new Set(covers.map(({ categoryId }) => categoryId));
  return categories.filter(({ id }) => filled.has(id));
}
