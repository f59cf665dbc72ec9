import { parseDictionary } from "structured-headers";
import { type CacheControl, parseCacheControl } from "@/lib/platform/http/cache-control";

/** Header fields by their lower-case names, with repeated lines joined by commas. */
export type Fields = Record<string, string | undefined>;

/** The longest lifetime that a cache has to understand (RFC 9111 §1.2.2). */
export const FOREVER = 2 ** 31;

/** Reads CDN-Cache-Control, a structured field. One that is empty or invalid counts as absent (RFC 9213 §2.2). */
export function parseTargeted(text = ""): CacheControl | null {
  try {
    return parseDictionary(text).size > 0 ? parseCacheControl(text) : null;
  } catch {
    return null;
  }
}

/** A number of seconds, or null if the text is not one. */
export function parseSeconds(text = ""): number | null {
  return /^\d+$/.test(text) ? Math.min(Number(text), FOREVER) : null;
}

/** An HTTP date in epoch milliseconds. `Date.parse` alone would read "0" and "3000" as years. */
export function parseDate(text = ""): number | null {
  if (!/^[a-z]{3,9},? .* \d\d:\d\d:\d\d /i.test(text)) return null;
  const moment = Date.parse(/ \d{4}$/.test(text) ? `${text} GMT` : text);
  return Number.isNaN(moment) ? null : moment;
}

/** The lower-case members of a list such as Vary. */
export function parseNames(text = ""): string[] {
  return text.toLowerCase().match(/[^\s,]+/g) ?? [];
}
