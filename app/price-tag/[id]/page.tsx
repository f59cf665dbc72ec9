import type { Metadata } from "next";
import type { ReactNode } from "react";
import { currentShop } from "@/components/frame/current-shop";
import { FilledPriceTag } from "@/components/storefront/filled-price-tag";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { requestContext } from "@/lib/platform/http/request-context";
import { getPrices } from "@/lib/pricing/prices";

export const metadata: Metadata = { robots: { index: false } };

/** The live price, which a cached product page shows in a frame when the browser runs no scripts. */
export default async function PriceTagPage(): Promise<ReactNode> {
  const { locale, param } = requestContext();
  const { prices } = await getPrices(services().prices, [parseId(param)]);
  return <FilledPriceTag price={prices[0]} locale={locale} timeZone={currentShop().timeZone} />;
}
