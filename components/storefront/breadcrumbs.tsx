import type { ReactNode } from "react";
import type { ProductDetails } from "@/lib/catalog/views";
import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PRODUCT } from "@/lib/platform/i18n/storefront";
import { pathTo } from "@/lib/routes";
import { JsonLd } from "./json-ld";

interface Props {
  category: ProductDetails["category"];
  locale: Locale;
  publicUrl: string;
}

/** The way from the home page to a product, for shoppers and for search engines. */
export function Breadcrumbs({ category, locale, publicUrl }: Props): ReactNode {
  const steps = [
    { name: FRAME[locale].home, path: pathTo("home", locale) },
    { name: category.name, path: pathTo("category", locale, category.slug) },
  ];
  const itemListElement = steps.map(({ name, path }, index) => ({
    "@type": "ListItem",
    position: index + 1,
    name,
    item: publicUrl + path,
  }));
  return (
    <nav className="breadcrumbs small" aria-label={PRODUCT[locale].trail}>
      {steps.map(({ name, path }) => (
        <a key={path} href={path}>
          {name}
        </a>
      ))}
      <JsonLd things={[{ "@type": "BreadcrumbList", itemListElement }]} />
    </nav>
  );
}
