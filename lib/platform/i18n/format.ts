import type { Locale } from "./locale";

/** The BCP 47 tag whose number and date formats each language uses. */
export const LANGUAGE_TAGS: Record<Locale, string> = { en: "en-GB", vi: "vi-VN" };

export function formatNumber(value: number, locale: Locale): string {
  return value.toLocaleString(LANGUAGE_TAGS[locale]);
}

export function isTimeZone(timeZone: unknown): timeZone is string {
  try {
    return typeof timeZone === "string" && Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

/** A formatter is slow to make, and a table has a time in every row. */
const clocks: Record<string, Intl.DateTimeFormat> = {};

/** A moment on the clock of `timeZone`, which it names: "3 Jan 2027, 00:00 GMT+7" or "00:00 GMT+7 3 thg 1, 2027". */
export function formatDateTime(moment: Date | string | number, locale: Locale, timeZone: string): string {
  const key = `${locale} ${timeZone}`;
  clocks[key] ??= new Intl.DateTimeFormat(LANGUAGE_TAGS[locale], {
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
    timeZone,
  });
  return clocks[key].format(new Date(moment));
}
