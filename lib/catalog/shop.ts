import { hash } from "node:crypto";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { shopSettings, textPages } from "@/db/schema/shop";
import { isTimeZone } from "@/lib/platform/i18n/format";
import { LOCALES, type Locale } from "@/lib/platform/i18n/locale";
import { NEW_SHOP, type Shop, type ShopSettings, WORD_NAMES, type Words } from "@/lib/platform/shop";

/** Reads PostgreSQL, as a transaction or a worker should. Pages use `catalog.shop()`, which is cached. */
export async function readShopSettings(sql: Queryable): Promise<ShopSettings> {
  const [row] = await orm(sql).select().from(shopSettings);
  const { name, theme, colour, languages, timeZone, showCaching, words } = row ?? NEW_SHOP;
  return {
    name,
    theme,
    colour,
    logo: row?.logo ? { url: row.logo, ratio: row.logoRatio, icon: row.icon ?? row.logo } : null,
    languages: LOCALES.filter((locale) => languages.includes(locale)),
    timeZone: isTimeZone(timeZone) ? timeZone : NEW_SHOP.timeZone,
    showCaching,
    words: { en: wordsIn(words, "en"), vi: wordsIn(words, "vi") },
  };
}

/** Plain SQL can store any JSON, and a wrong shape must not break every page. */
function wordsIn(stored: unknown, locale: Locale): Words {
  const words = (stored as ShopSettings["words"] | null)?.[locale];
  const names = WORD_NAMES.filter((name) => typeof words?.[name] === "string" && words[name] !== "");
  return Object.fromEntries(names.map((name) => [name, words?.[name]]));
}

export async function loadShop(sql: Queryable): Promise<Shop> {
  const { id, slug, title, titleVi, position } = textPages;
  const [settings, rows] = await Promise.all([
    readShopSettings(sql),
    orm(sql).select({ slug, title, titleVi }).from(textPages).orderBy(position, id),
  ]);
  const pages = rows.map(({ slug, title, titleVi }) => ({ slug, title: { en: title, vi: titleVi || title } }));
  return { ...settings, pages, version: hash("sha256", JSON.stringify([settings, pages])).slice(0, 16) };
}
