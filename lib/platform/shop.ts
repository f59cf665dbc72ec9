import { PLAIN_COLOUR, textOn } from "./colour";
import type { Locale } from "./i18n/locale";

/** The texts of the home page and the footer that a merchant can replace. */
export const WORD_NAMES = ["title", "greeting", "headline", "lead", "about"] as const;

export type Words = Partial<Record<(typeof WORD_NAMES)[number], string>>;

/** What the admin sets to make the shop their own. `settings.ts` holds what the operator sets. */
export interface ShopSettings {
  name: string;
  /** `market` is the sample's street market, in its pictures and in its wording. */
  theme: "plain" | "market";
  /** As `#rrggbb`. Null keeps the theme's own colours. */
  colour: string | null;
  /** `ratio` is its width over its height, and `icon` is the same picture on a square. */
  logo: { url: string; ratio: number; icon: string } | null;
  /** At least one, and English first. */
  languages: Locale[];
  /** An IANA name. Times are shown in it, and those typed without an offset are read in it. */
  timeZone: string;
  showCaching: boolean;
  words: Partial<Record<Locale, Words>>;
}

/** All that the frame of every page shows. */
export interface Shop extends ShopSettings {
  /** The text pages, in their order. */
  pages: { slug: string; title: Record<Locale, string> }[];
  /** A hash of all the rest. */
  version: string;
}

export const NEW_SHOP: Shop = {
  name: "My shop",
  theme: "plain",
  colour: null,
  logo: null,
  languages: ["en"],
  timeZone: "UTC",
  showCaching: false,
  words: {},
  pages: [],
  version: "",
};

/** The language that is wanted, or the other if that one is off. */
export function offeredLocale({ languages }: Pick<Shop, "languages">, wanted: Locale): Locale {
  return languages.includes(wanted) ? wanted : (languages[0] as Locale);
}

/** The one colour that pages, the icon and social images are made from. Null stands for the market's own palette. */
export function brandColour({ theme, colour }: ShopSettings): string | null {
  return colour ?? (theme === "plain" ? PLAIN_COLOUR : null);
}

/** The icon of a shop without a logo: its initial on its colour, in SVG. Null stands for the market's lantern. */
export function monogram(shop: ShopSettings): string | null {
  if (shop.theme === "market") return null;
  const colour = brandColour(shop) as string;
  const initial = /[\p{L}\p{N}]/u.exec(shop.name)?.[0].toUpperCase() ?? "";
  const letter = `<text x="16" y="23" text-anchor="middle" font-family="sans-serif" font-size="20" font-weight="700" fill="${textOn(colour)}">${initial}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="${colour}"/>${letter}</svg>`;
}
