import type { Locale } from "./locale";

/** The BCP 47 tag whose number and date formats each language uses. */
export const LANGUAGE_TAGS: Record<Locale, string> = { en: "en-GB", vi: "vi-VN" };

export function formatNumber(value: number, locale: Locale): string {
  return value.toLocaleString(LANGUAGE_TAGS[locale]);
}

/** A moment on the clock of `timeZone`: "3 Jan 2027, 00:00" or "00:00 3 thg 1, 2027". */
export function formatDateTime(moment: Date | string | number, locale: Locale, timeZone: string): string {
  return new Date(moment).toLocaleString(LANGUAGE_TAGS[locale], { dateStyle: "medium", timeStyle: "short", timeZone });
}
