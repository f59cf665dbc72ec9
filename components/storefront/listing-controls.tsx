import type { ReactNode } from "react";
import { bandLabel, priceBands } from "@/lib/catalog/bands";
import { LISTING } from "@/lib/catalog/messages";
import type { ListingQuery } from "@/lib/catalog/views";
import { type ListingPlace, listingUrl } from "./listing-url";

const SORTS = ["newest", "name", "price-asc", "price-desc"] as const;
const CURRENT = { "aria-current": true };

/** Every choice is a link: it needs no script, can be prerendered, and leads to one cached page. */
export function ListingControls({ place, query }: { place: ListingPlace; query: ListingQuery }): ReactNode {
  const t = LISTING[place.locale];
  const chip = (label: string, on: boolean, change: Partial<ListingQuery>): ReactNode => (
    <a key={label} href={listingUrl(place, { ...query, ...change, page: 1 })} rel="nofollow" {...(on && CURRENT)}>
      {label}
    </a>
  );
  const ownOrder = place.route === "search" ? t.sorts.relevance : t.ownOrder;
  return (
    <div className="controls">
      <nav className="chips" aria-label={t.sort}>
        <b>{t.sort}</b>
        {chip(ownOrder, query.sort === null || query.sort === "relevance", { sort: null })}
        {SORTS.map((sort) => chip(t.sorts[sort], query.sort === sort, { sort }))}
      </nav>
      <nav className="chips filters" aria-label={t.filter}>
        <b>{t.filter}</b>
        {place.route !== "sale" && chip(t.sale, query.sale, { sale: !query.sale })}
        {chip(t.stock, query.stock, { stock: !query.stock })}
        {Object.entries(priceBands()).map(([band, range]) =>
          chip(bandLabel(range, place.locale), query.band === band, { band: query.band === band ? null : band }),
        )}
      </nav>
    </div>
  );
}
