import type { ReactNode } from "react";
import { LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PRICES } from "@/lib/platform/i18n/prices";
import { priceLines } from "@/lib/pricing/price-lines";
import type { Price } from "@/lib/pricing/prices";
// The whole stylesheet, which the page around the frame has already loaded.
import "@/components/frame/shop.css";

interface Props {
  price: Price | undefined;
  locale: Locale;
  timeZone: string;
}

/** The product page's tag, made on the server by the code that makes it in the browser. */
export function FilledPriceTag({ price, locale, timeZone }: Props): ReactNode {
  const linesOf = priceLines(PRICES[locale], LANGUAGE_TAGS[locale], timeZone);
  return (
    <main className="price detailed">
      {linesOf(price, true).map(([Tag, className, text]) => (
        <Tag key={text} className={className}>
          {text}
        </Tag>
      ))}
    </main>
  );
}
