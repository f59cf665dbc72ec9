import type { ReactNode } from "react";
import { canonicalParam, fullName } from "@/lib/catalog/variants";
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
  /** The listing leaves some variants out, so a group's card must open one that it kept. */
  narrowed?: boolean;
}

export function priceTagOf({ id, group, variant }: Card): number | `g${number}` {
  return group?.hasOptions && variant === undefined ? `g${group.id}` : id;
}

export function CardGrid({ cards, locale, eager = 0, filter, narrowed }: Props): ReactNode {
  return (
    <div>
      <noscript>
        <p className="notice no-script">{PRODUCT[locale].noScript}</p>
      </noscript>
      <ul className="cards plain" data-filter={filter || undefined}>
        {cards.map((card, index) => (
          <li key={card.id}>
            <a {...linkOf(card, locale, narrowed)} suppressHydrationWarning>
              <img
                src={card.picture.small}
                alt=""
                {...(index < eager ? { fetchPriority: "high" } : { loading: "lazy" })}
              />
              <span lang={card.nameEn ? "vi" : undefined}>{fullName(card.name, "", [card.variant ?? ""])}</span>
              {locale === "en" && card.nameEn && <span className="english">{card.nameEn}</span>}
            </a>
            <PriceTag id={priceTagOf(card)} />
          </li>
        ))}
      </ul>
    </div>
  );
}

/** `paintPrices` points a group's link at the variant whose price it shows, and `data-first` is the first one's address. */
function linkOf(card: Card, locale: Locale, narrowed?: boolean): { href: string; "data-first"?: string } {
  const own = pathTo("product", locale, card.id);
  const canonical = pathTo("product", locale, canonicalParam(card));
  if (card.variant !== undefined) return { href: own };
  return card.group?.hasOptions ? { href: narrowed ? own : canonical, "data-first": canonical } : { href: canonical };
}
