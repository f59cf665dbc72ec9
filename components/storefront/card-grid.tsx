import type { ReactNode } from "react";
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
}

export function CardGrid({ cards, locale, eager = 0 }: Props): ReactNode {
  return (
    <div>
      <noscript>
        <p className="notice no-script">{PRODUCT[locale].noScript}</p>
      </noscript>
      <ul className="cards plain">
        {cards.map(({ id, name, picture }, index) => (
          <li key={id}>
            <a href={pathTo("product", locale, id)} lang="vi">
              <img src={picture.small} alt="" {...(index < eager ? { fetchPriority: "high" } : { loading: "lazy" })} />
              <span>{name}</span>
            </a>
            <PriceTag id={id} />
          </li>
        ))}
      </ul>
    </div>
  );
}
