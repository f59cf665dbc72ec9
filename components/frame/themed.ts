import type { Locale } from "@/lib/platform/i18n/locale";
import { HOME } from "@/lib/platform/i18n/storefront";
import { currency } from "@/lib/pricing/currency";
import { currentShop } from "./current-shop";
import { MARKET_MESSAGES } from "./market-messages";

/** A subject's messages, as the shop's theme puts them. */
export function themed<Messages>(messages: Record<Locale, Messages>, locale: Locale): Messages {
  if (currentShop().theme !== "market") return messages[locale];
  return { ...messages[locale], ...MARKET_MESSAGES.get(messages)?.[locale] };
}

/** The home page's messages, with the merchant's own words in place of the theme's. */
export function homeMessages(locale: Locale): (typeof HOME)[Locale] {
  const t = themed(HOME, locale);
  // The market's footer says that prices are in đồng.
  const about = currency().code === "VND" ? t.about : t.title;
  return { ...t, about, ...currentShop().words[locale] };
}

/** The language of products' names, where it is not the page's. The market names its goods in Vietnamese. */
export function productLanguage(): Locale | undefined {
  return currentShop().theme === "market" ? "vi" : undefined;
}
