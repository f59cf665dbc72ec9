import type { Metadata } from "next";
import type { ReactNode } from "react";
import { productLanguage, themed } from "@/components/frame/themed";
import { fullName } from "@/lib/catalog/variants";
import { PRODUCT } from "@/lib/platform/i18n/storefront";
import { pathTo } from "@/lib/routes";
import { PRODUCT_DATA_ID } from "@/lib/seo/offer";
import { productData } from "@/lib/seo/product-data";
import { Breadcrumbs } from "./breadcrumbs";
import { BuyForm } from "./buy-form";
import { CardGrid } from "./card-grid";
import { JsonLd } from "./json-ld";
import { pageMetadata } from "./metadata";
import { PriceTag } from "./price-tag";
import { ProductDescription } from "./product-description";
import { ProductGallery } from "./product-gallery";
import { ProductPicker } from "./product-picker";
import type { ViewProps } from "./view-props";

export function productMetadata({ view, locale, publicUrl }: ViewProps<"product">): Metadata {
  const { name, nameEn, description } = view.product;
  return pageMetadata({
    locale,
    publicUrl,
    url: pathTo("product", locale, view.canonical),
    title: fullName(name, nameEn, []),
    description: description.split("\n\n")[0] || themed(PRODUCT, locale).summary(name, view.category.name),
    image: view.socialImage,
  });
}

export function ProductView({ view, locale, publicUrl }: ViewProps<"product">): ReactNode {
  const t = themed(PRODUCT, locale);
  const { id, name, nameEn, sku, description } = view.product;
  const options = view.group?.options ?? [];
  return (
    <div className="sections">
      <article className="product">
        <Breadcrumbs category={view.category} locale={locale} publicUrl={publicUrl} />
        <ProductGallery pictures={view.pictures} name={name} locale={locale} />
        <div className="stack">
          <header>
            <h1 lang={productLanguage()}>{name}</h1>
            {nameEn && <p className="english-name">{nameEn}</p>}
            <p className="muted small">{`${t.sku} ${sku}`}</p>
          </header>
          <PriceTag id={id} detailed />
          <noscript>
            <iframe src={pathTo("priceTag", locale, id)} title={t.price} />
          </noscript>
          {options.length > 0 && <ProductPicker options={options} locale={locale} />}
          <BuyForm productId={id} locale={locale} />
          {description && <ProductDescription text={description} />}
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
      <JsonLd id={PRODUCT_DATA_ID} things={[productData(view, locale, publicUrl)]} />
    </div>
  );
}
