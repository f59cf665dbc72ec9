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
  showCaching: false,
  words: {},
  pages: [],
  version: "",
};

/** The language that is wanted, or the other if that one is off. */
export function offeredLocale({ languages }: Pick<Shop, "languages">, wanted: Locale): Locale {
  return languages.includes(wanted) ? wanted : (languages[0] as Locale);
}
