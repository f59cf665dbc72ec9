import type { ReactNode } from "react";
import { canonicalParam } from "@/lib/catalog/variants";
import type { Card } from "@/lib/catalog/views";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PRODUCT } from "@/lib/platform/i18n/storefront";
import { pathTo } from "@/lib/routes";
import { PriceTag } from "./price-tag";

interface Props {
  cards: Card[];
  locale: Locale;
  /** How many of the pictures are on the first screen. The rest load as they come near. */
  eager?: number;
  /** The listing's filters, as a query. A group shows the price of a variant that passes them. */
  filter?: string;
}

export function priceTagOf({ id, group }: Pick<Card, "id" | "group">): number | `g${number}` {
  return group?.hasOptions ? `g${group.id}` : id;
}

export function CardGrid({ cards, locale, eager = 0, filter }: Props): ReactNode {
  return (
    <div>
      <noscript>
        <p className="notice no-script">{PRODUCT[locale].noScript}</p>
      </noscript>
      <ul className="cards plain" data-filter={filter || undefined}>
        {cards.map(({ id, name, nameEn, slug, picture, group }, index) => (
          <li key={id}>
            <a href={pathTo("product", locale, canonicalParam({ id, slug }))}>
              <img src={picture.small} alt="" {...(index < eager ? { fetchPriority: "high" } : { loading: "lazy" })} />
              <span lang={nameEn ? "vi" : undefined}>{name}</span>
              {locale === "en" && nameEn && <span className="english">{nameEn}</span>}
            </a>
            <PriceTag id={priceTagOf({ id, group })} />
          </li>
        ))}
      </ul>
    </div>
  );
}
