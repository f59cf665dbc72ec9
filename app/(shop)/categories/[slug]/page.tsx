import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { currentShop } from "@/components/frame/current-shop";
import { themed } from "@/components/frame/themed";
import { ListingBody, listingMetadata } from "@/components/storefront/listing";
import { LISTING } from "@/lib/catalog/messages";
import { pathTo } from "@/lib/routes";

export function generateMetadata(): Metadata {
  const { view, locale, publicUrl } = viewProps("category");
  const { slug, name } = view.category;
  return listingMetadata({ route: "category", locale, slug }, view.listing, {
    publicUrl,
    title: name,
    description: themed(LISTING, locale).aboutCategory(name, currentShop().name),
    image: view.socialImage,
  });
}

export default function CategoryPage(): ReactNode {
  const { view, locale } = viewProps("category");
  const t = themed(LISTING, locale);
  const { category, categories, listing } = view;
  return (
    <div className="category">
      <div className="stack">
        <header className="listing-head">
          <h1>{category.name}</h1>
          <p className="muted">{t.count(listing.total)}</p>
        </header>
        <ListingBody
          place={{ route: "category", locale, slug: category.slug }}
          listing={listing}
          empty={t.emptyCategory}
        />
      </div>
      <nav className="aisle small" aria-label={t.categories}>
        <h2>{t.categories}</h2>
        {categories.map(({ slug, name }) => (
          <a
            key={slug}
            href={pathTo("category", locale, slug)}
            {...(slug === category.slug && { "aria-current": true })}
          >
            {name}
          </a>
        ))}
      </nav>
    </div>
  );
}
