import type { Metadata } from "next";
import type { ReactNode } from "react";
import { currentShop } from "@/components/frame/current-shop";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { requestContext } from "@/lib/platform/http/request-context";
import { LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import { PRICES } from "@/lib/platform/i18n/prices";
import { priceLines } from "@/lib/pricing/price-lines";
import { getPrices } from "@/lib/pricing/prices";
// The whole stylesheet, which the page around the frame has already loaded.
import "@/components/frame/shop.css";

export const metadata: Metadata = { robots: { index: false } };

/** The live price, which a cached product page shows in a frame when the browser runs no scripts. */
export default async function PriceTagPage(): Promise<ReactNode> {
  const { locale, param } = requestContext();
  const { prices } = await getPrices(services().prices, [parseId(param)]);
  const linesOf = priceLines(PRICES[locale], LANGUAGE_TAGS[locale], currentShop().timeZone);
  return (
    <main className="price detailed">
      {linesOf(prices[0], true).map(([Tag, className, text]) => (
        <Tag key={text} className={className}>
          {text}
        </Tag>
      ))}
    </main>
  );
}
