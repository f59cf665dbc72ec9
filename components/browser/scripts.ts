import { LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PRICES } from "@/lib/platform/i18n/prices";
import { priceLines } from "@/lib/pricing/price-lines";
import { priceQuery, tagOf } from "@/lib/pricing/price-tags";
import { pathTo, ROUTES, type Route } from "@/lib/routes";
import { PRODUCT_DATA_ID, withOffer } from "@/lib/seo/offer";
import { countCart } from "./count-cart";
import { call, inline, scriptJson } from "./inline";
import { keepTyped } from "./keep-typed";
import { keyTaps } from "./key-taps";
import { markIntent } from "./mark-intent";
import { paintPrices } from "./paint-prices";
import { pollDelay } from "./poll-delay";
import { slideGallery } from "./slide-gallery";
import { suggest } from "./suggest";
import { watchPrices } from "./watch-prices";

const LANGUAGE_LINK = ".masthead [hreflang]";

function shopScript(locale: Locale): string {
  const t = PRICES[locale];
  const paint = call(
    paintPrices,
    t,
    call(priceLines, t, LANGUAGE_TAGS[locale]),
    PRODUCT_DATA_ID,
    inline(withOffer),
    inline(tagOf),
    pathTo("product", locale),
  );
  return [
    call(watchPrices, pathTo("prices", "en"), paint, call(pollDelay), inline(priceQuery), inline(tagOf)),
    call(countCart),
    call(keyTaps),
    call(slideGallery),
    call(suggest, pathTo("suggestions", locale), pathTo("product", locale), locale === "en"),
    call(keepTyped, "#search", LANGUAGE_LINK),
    call(keepTyped, ".buy [name=quantity]", `${LANGUAGE_LINK}, .picker a`),
    call(markIntent),
  ]
    .map(({ source }) => source)
    .join(";");
}

/** All the JavaScript that the storefront adds to Next.js's own. */
export const SHOP_SCRIPT: Record<Locale, string> = { en: shopScript("en"), vi: shopScript("vi") };

const publicPages = Object.values<Route>(ROUTES).flatMap(({ policy, en, vi }) =>
  policy === "page" ? [en, vi ?? en] : [],
);
const onIntent = [
  { where: { and: [{ href_matches: publicPages }, { selector_matches: "[data-intent]" }] }, eagerness: "immediate" },
];

/** Loads a public page ahead once its link is marked. A browser that will not prerender can still prefetch. */
export const SPECULATION_RULES: string = scriptJson({ prefetch: onIntent, prerender: onIntent });
