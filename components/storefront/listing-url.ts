import type { ListingQuery } from "@/lib/catalog/views";
import type { Locale } from "@/lib/platform/i18n/locale";
import { normalQuery, pathTo, ROUTES } from "@/lib/routes";

/** Which listing a page shows, apart from its order, filters and page number. */
export interface ListingPlace {
  route: "category" | "sale" | "search";
  locale: Locale;
  slug?: string;
  q?: string;
}

export function isFiltered({ band, sale, stock }: ListingQuery): boolean {
  return band !== null || sale || stock;
}

/** Defaults are left out and parameters are in the caches' order, so that one listing has one URL. */
export function listingUrl({ route, locale, slug, q = "" }: ListingPlace, query: ListingQuery): string {
  const given = new URLSearchParams({
    q,
    sort: query.sort ?? "",
    band: query.band ?? "",
    sale: query.sale ? "1" : "",
    stock: query.stock ? "1" : "",
    page: query.page > 1 ? `${query.page}` : "",
  });
  return pathTo(route, locale, slug) + normalQuery(ROUTES[route], `${given}`);
}
