import type { ReactNode } from "react";
import { LISTING } from "@/lib/catalog/messages";
import type { Listing } from "@/lib/catalog/views";
import { splitUrl } from "@/lib/platform/http/split-url";
import { formatNumber } from "@/lib/platform/i18n/format";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PAGER } from "@/lib/platform/i18n/storefront";
import { type ListingPlace, listingUrl } from "./listing-url";

/** The first page, the last, and the ones around the current one. */
export function pagesToOffer(current: number, pages: number): number[] {
  return [...new Set([1, current - 1, current, current + 1, pages])].filter((page) => page >= 1 && page <= pages);
}

export function Pager({ place, listing }: { place: ListingPlace; listing: Listing }): ReactNode {
  const { query, pages } = listing;
  if (pages < 2) return null;
  const t = LISTING[place.locale];
  const to = (page: number): string => listingUrl(place, { ...query, page });
  return (
    <nav className="chips pager" aria-label={t.pages}>
      {query.page > 1 && (
        <a href={to(query.page - 1)} rel="prev">
          {t.previous}
        </a>
      )}
      {pagesToOffer(query.page, pages).flatMap((page, index, offered) => [
        page - (offered[index - 1] ?? 0) > 1 && "…",
        <a key={page} href={to(page)} aria-label={t.page(page)} aria-current={page === query.page && "page"}>
          {formatNumber(page, place.locale)}
        </a>,
      ])}
      {query.page < pages && (
        <a href={to(query.page + 1)} rel="next">
          {t.next}
        </a>
      )}
      {pages > 3 && <Jump firstPage={to(1)} locale={place.locale} />}
    </nav>
  );
}

/** A plain form that asks for the same URL as a link would. A number past the end leads to the last page. */
function Jump({ firstPage, locale }: { firstPage: string; locale: Locale }): ReactNode {
  const [path, query] = splitUrl(firstPage);
  return (
    <form className="jump" action={path}>
      {Array.from(new URLSearchParams(query), ([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <label>
        {PAGER[locale].jumpTo}
        <input name="page" inputMode="numeric" pattern="[1-9][0-9]{0,8}" autoComplete="off" required />
      </label>
      <button className="button small" type="submit">
        {PAGER[locale].go}
      </button>
    </form>
  );
}
