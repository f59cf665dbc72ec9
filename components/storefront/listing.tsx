import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import { themed } from "@/components/frame/themed";
import { priceBands } from "@/lib/catalog/bands";
import { UNFILTERED } from "@/lib/catalog/listing-query";
import { LISTING } from "@/lib/catalog/messages";
import type { Listing } from "@/lib/catalog/views";
import { pathTo } from "@/lib/routes";
import { CardGrid, priceTagOf } from "./card-grid";
import type { ListingClaims } from "./listing-claims";
import { ListingControls } from "./listing-controls";
import { isFiltered, type ListingPlace, listingUrl } from "./listing-url";
import { ListingWatcher } from "./listing-watcher";
import { pageMetadata } from "./metadata";
import { Pager } from "./pager";

interface Props {
  place: ListingPlace;
  listing: Listing;
  /** What to say when there is nothing to list even without filters. */
  empty: { title: string; text: string };
}

export function listingMetadata(
  place: ListingPlace,
  { query }: Listing,
  facts: { publicUrl: string; title: string; description: string; image?: string },
): Metadata {
  const { locale, route } = place;
  return pageMetadata({
    ...facts,
    locale,
    url: listingUrl(place, query),
    title: query.page > 1 ? `${facts.title} · ${LISTING[locale].page(query.page)}` : facts.title,
    indexed: route !== "search" && query.sort === null && !isFiltered(query),
  });
}

/** The controls, products and pager that a category, the sale and a search share. */
export function ListingBody(props: Props): ReactNode {
  return (
    <>
      <Results {...props} />
      <ListingWatcher claims={JSON.stringify(claimsOf(props))} />
    </>
  );
}

function claimsOf({ place, listing: { query, cards, total, validUntil } }: Props): ListingClaims {
  return {
    ids: cards.map(priceTagOf),
    total,
    onSale: query.sale || place.route === "sale",
    inStock: query.stock,
    band: priceBands()[query.band ?? ""] ?? null,
    priceOrder: query.sort === "price-asc" ? 1 : query.sort === "price-desc" ? -1 : 0,
    validUntil,
  };
}

function filterOf({ route }: ListingPlace, { query, categoryId }: Listing): string {
  const given = {
    category: categoryId,
    band: query.band,
    sale: +(query.sale || route === "sale"),
    stock: +query.stock,
  };
  return Object.entries(given)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .join("&");
}

function Results({ place, listing, empty }: Props): ReactNode {
  const { locale } = place;
  const t = themed(LISTING, locale);
  const { query, cards } = listing;
  if (cards.length === 0 && !isFiltered(query)) {
    return <Nothing {...empty} href={pathTo("home", locale)} action={t.home} />;
  }
  return (
    <>
      <ListingControls place={place} query={query} />
      {cards.length > 0 ? (
        <CardGrid
          cards={cards}
          locale={locale}
          eager={4}
          filter={filterOf(place, listing)}
          narrowed={isFiltered(query) || place.route === "sale"}
        />
      ) : (
        <Nothing
          {...t.noMatch}
          href={listingUrl(place, { ...UNFILTERED, sort: query.sort, page: 1 })}
          action={t.clear}
        />
      )}
      <Pager place={place} listing={listing} />
    </>
  );
}

function Nothing({ title, text, href, action }: Props["empty"] & { href: string; action: string }): ReactNode {
  return (
    <EmptyState title={title}>
      <p>{text}</p>
      <a className="button" href={href}>
        {action}
      </a>
    </EmptyState>
  );
}
