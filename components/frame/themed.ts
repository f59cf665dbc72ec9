import type { Locale } from "@/lib/platform/i18n/locale";
import { HOME } from "@/lib/platform/i18n/storefront";
import { currentShop } from "./current-shop";
import { MARKET_WORDS } from "./market-words";

/** A subject's messages, in the wording of the shop's theme. */
export function themed<Messages>(messages: Record<Locale, Messages>, locale: Locale): Messages {
  if (currentShop().theme !== "market") return messages[locale];
  return { ...messages[locale], ...MARKET_WORDS.get(messages)?.[locale] };
}

/** The home page's messages, with the merchant's own words in place of the theme's. */
export function homeWords(locale: Locale): (typeof HOME)[Locale] {
  return { ...themed(HOME, locale), ...currentShop().words[locale] };
}
