import { parseId, quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { Locale } from "@/lib/platform/i18n/locale";
import { priceBands } from "./bands";
import type { ListingQuery, Sort } from "./views";

export const PAGE_SIZE = 24;

const SORTS: Sort[] = ["relevance", "name", "newest", "price-asc", "price-desc"];

/** Which products, in what order. */
export type Selection = Omit<ListingQuery, "page">;

export const UNFILTERED: Selection = { sort: null, band: null, sale: false, stock: false };

export function parseListingQuery(query: URLSearchParams, locale?: Locale): ListingQuery {
  const sort = oneOf(query, "sort", SORTS);
  return {
    sort,
    ...(sort === "name" && locale === "en" && { byEnglishName: true }),
    band: oneOf(query, "band", Object.keys(priceBands())),
    sale: oneOf(query, "sale", ["0", "1"]) === "1",
    stock: oneOf(query, "stock", ["0", "1"]) === "1",
    page: parseId(query.get("page") || "1", "page number"),
  };
}

export function dependsOnPrices({ sort, band, sale }: Selection): boolean {
  return sale || band !== null || sort === "price-asc" || sort === "price-desc";
}

/** Whether a change of price, of a sale or of being in stock can change the listing. */
export function dependsOnOffers(selection: Selection): boolean {
  return selection.stock || dependsOnPrices(selection);
}

function oneOf<Value extends string>(query: URLSearchParams, name: string, values: Value[]): Value | null {
  const given = query.get(name);
  if (!given) return null;
  const value = values.find((known) => known === given);
  if (value) return value;
  throw new Problem(400, `The ${name} parameter must be one of ${values.join(", ")}, not ${quote(given)}.`);
}
