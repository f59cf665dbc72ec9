import type { Metadata } from "next";
import type { ReactNode } from "react";
import { themed } from "@/components/frame/themed";
import { LISTING } from "@/lib/catalog/messages";
import { FRAME } from "@/lib/platform/i18n/frame";
import { ListingBody, listingMetadata } from "./listing";
import type { ViewProps } from "./view-props";

export function saleMetadata({ view, locale, publicUrl }: ViewProps<"sale">): Metadata {
  const facts = { publicUrl, title: FRAME[locale].sale, description: LISTING[locale].aboutSale };
  return listingMetadata({ route: "sale", locale }, view.listing, facts);
}

export function SaleView({ view: { listing }, locale }: ViewProps<"sale">): ReactNode {
  const t = themed(LISTING, locale);
  return (
    <div className="stack">
      <header className="banner">
        <h1>{FRAME[locale].sale}</h1>
        <p>{t.aboutSale}</p>
        <p className="signboard">{t.count(listing.total)}</p>
      </header>
      <ListingBody place={{ route: "sale", locale }} listing={listing} empty={t.emptySale} />
    </div>
  );
}
