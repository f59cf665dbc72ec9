import { z } from "zod";
import type { Transaction } from "@/db/client";
import { orm } from "@/db/orm";
import { shopSettings } from "@/db/schema/shop";
import { readShopSettings } from "@/lib/catalog/shop";
import { typedText } from "@/lib/platform/http/fields";
import { isTimeZone } from "@/lib/platform/i18n/format";
import { LOCALES } from "@/lib/platform/i18n/locale";
import { type ShopSettings, WORD_NAMES } from "@/lib/platform/shop";
import type { Write } from "@/lib/platform/stores";

/** What is left out stays as it is. An empty word goes back to the theme's. */
export const settingsEdit = z
  .strictObject({
    name: typedText(60).regex(/^\P{Cc}*$/u, "must be one line"),
    theme: z.enum(["plain", "market"]),
    colour: z
      .string()
      .regex(/^#[0-9a-f]{6}$/i, "must be six hexadecimal digits after a #, such as #1d5788")
      .toLowerCase()
      .nullable(),
    languages: z
      .array(z.enum(LOCALES))
      .min(1, "at least one must be on")
      .transform((languages) => [...new Set(languages)]),
    timeZone: z.string().refine(isTimeZone, "must be an IANA time zone, such as America/New_York"),
    showCaching: z.boolean(),
    words: z.partialRecord(z.enum(LOCALES), z.partialRecord(z.enum(WORD_NAMES), typedText(500, 0))),
  })
  .partial();

type SettingsEdit = z.output<typeof settingsEdit>;

export function editSettings(write: Write, edit: SettingsEdit): Promise<ShopSettings> {
  return write(async (tx) => {
    // The lock keeps another edit from slipping in between reading the words and writing them.
    await orm(tx).select({ single: shopSettings.single }).from(shopSettings).for("update");
    const { words } = await readShopSettings(tx);
    const merged = LOCALES.map((locale) => [locale, { ...words[locale], ...edit.words?.[locale] }]);
    return storeSettings(tx, { ...edit, words: Object.fromEntries(merged) });
  });
}

/** It adds the row again if SQL has deleted it. */
export async function storeSettings(tx: Transaction, set: typeof shopSettings.$inferInsert): Promise<ShopSettings> {
  await orm(tx).insert(shopSettings).values(set).onConflictDoUpdate({ target: shopSettings.single, set });
  return readShopSettings(tx);
}
