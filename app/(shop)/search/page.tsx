import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { homeMessages, themed } from "@/components/frame/themed";
import { ListingBody, listingMetadata } from "@/components/storefront/listing";
import { LISTING } from "@/lib/catalog/messages";
import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import type { Views } from "@/lib/routes";

/** It names what was searched for, which is not always what was typed. */
function searchTitle({ q, substitute }: Views["search"], locale: Locale): string {
  if (!q) return FRAME[locale].search;
  return LISTING[locale].results(substitute ? substitute.q + (substitute.kind === "unfinished" ? "…" : "") : q);
}

export function generateMetadata(): Metadata {
  const { view, locale, publicUrl } = viewProps("search");
  const { q, listing } = view;
  const facts = { publicUrl, title: searchTitle(view, locale), description: homeMessages(locale).about };
  return listingMetadata({ route: "search", locale, q }, listing, facts);
}

export default function SearchPage(): ReactNode {
  const { view, locale } = viewProps("search");
  const { q, substitute, listing } = view;
  const t = themed(LISTING, locale);
  return (
    <div className="stack">
      <header className="listing-head">
        <h1>{searchTitle(view, locale)}</h1>
        {q && <p className="muted">{t.count(listing.total)}</p>}
      </header>
      {substitute && <p className="notice">{t.substituted[substitute.kind](q)}</p>}
      <ListingBody place={{ route: "search", locale, q }} listing={listing} empty={q ? t.emptySearch : t.noQuery} />
    </div>
  );
}
