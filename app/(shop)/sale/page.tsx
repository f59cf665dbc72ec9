import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { themed } from "@/components/frame/themed";
import { ListingBody, listingMetadata } from "@/components/storefront/listing";
import { LISTING } from "@/lib/catalog/messages";
import { FRAME } from "@/lib/platform/i18n/frame";

export function generateMetadata(): Metadata {
  const { view, locale, publicUrl } = viewProps("sale");
  const facts = { publicUrl, title: FRAME[locale].sale, description: LISTING[locale].aboutSale };
  return listingMetadata({ route: "sale", locale }, view.listing, facts);
}

export default function SalePage(): ReactNode {
  const { view, locale } = viewProps("sale");
  const t = themed(LISTING, locale);
  return (
    <div className="stack">
      <header className="banner">
        <h1>{FRAME[locale].sale}</h1>
        <p>{t.aboutSale}</p>
        <p className="signboard">{t.count(view.listing.total)}</p>
      </header>
      <ListingBody place={{ route: "sale", locale }} listing={view.listing} empty={t.emptySale} />
    </div>
  );
}
