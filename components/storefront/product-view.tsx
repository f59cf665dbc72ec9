import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PRODUCT } from "@/lib/platform/i18n/storefront";
import { pathTo } from "@/lib/routes";
import { PRODUCT_DATA_ID } from "@/lib/seo/offer";
import { Breadcrumbs } from "./breadcrumbs";
import { BuyForm } from "./buy-form";
import { CardGrid } from "./card-grid";
import { JsonLd } from "./json-ld";
import { pageMetadata } from "./metadata";
import { PriceTag } from "./price-tag";
import type { ViewProps } from "./view-props";

export function productMetadata({ view, locale, publicUrl }: ViewProps<"product">): Metadata {
  const { id, name, description } = view.product;
  return pageMetadata({
    locale,
    publicUrl,
    url: pathTo("product", locale, id),
    title: name,
    description: description || PRODUCT[locale].summary(name, view.category.name),
    image: view.socialImage,
  });
}

export function ProductView({ view, locale, publicUrl }: ViewProps<"product">): ReactNode {
  const t = PRODUCT[locale];
  const { id, name, sku, description, picture } = view.product;
  const url = publicUrl + pathTo("product", locale, id);
  return (
    <div className="sections">
      <article className="product">
        <Breadcrumbs category={view.category} locale={locale} publicUrl={publicUrl} />
        <img src={picture.large} width={720} height={720} alt={name} fetchPriority="high" />
        <div className="stack">
          <header>
            <h1 lang="vi">{name}</h1>
            <p className="muted small">{`${t.sku} ${sku}`}</p>
          </header>
          <PriceTag id={id} detailed />
          <noscript>
            <iframe src={pathTo("priceTag", locale, id)} title={t.price} />
          </noscript>
          <BuyForm productId={id} locale={locale} />
          {description && <p className="description">{description}</p>}
          <ul className="assurances small">
            {t.assurances.map((assurance) => (
              <li key={assurance}>{assurance}</li>
            ))}
          </ul>
        </div>
      </article>
      {view.related.length > 0 && (
        <section className="stack related">
          <h2>{t.related}</h2>
          <CardGrid cards={view.related} locale={locale} />
        </section>
      )}
      {/* A price here would be cached with the page, so `withOffer` adds `offers` later. */}
      <JsonLd
        id={PRODUCT_DATA_ID}
        things={[{ "@type": "Product", name, sku, description, url, image: publicUrl + picture.large }]}
      />
    </div>
  );
}
