import { z } from "zod";
import type { Locale } from "@/lib/platform/i18n/locale";

const NAMES: Record<Locale, Intl.DisplayNames> = {
  en: new Intl.DisplayNames("en", { type: "region" }),
  vi: new Intl.DisplayNames("vi", { type: "region" }),
};

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const NOT_COUNTRIES = ["EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"];

/** Intl has no list of regions, so these are the codes that it has a name for, less those that it replaces, such as UK. */
export const COUNTRIES: string[] = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(
  (code) =>
    NAMES.en.of(code) !== code && new Intl.Locale(`und-${code}`).region === code && !NOT_COUNTRIES.includes(code),
);

const COUNTRY_ERROR = "must be a two-letter country code, such as VN, US or GB";

export const countryCode = z
  .string(COUNTRY_ERROR)
  .trim()
  .toUpperCase()
  .refine((code) => COUNTRIES.includes(code), COUNTRY_ERROR);

export function countryName(code: string, locale: Locale): string {
  return (COUNTRIES.includes(code) && NAMES[locale].of(code)) || code;
}

export interface Country {
  code: string;
  name: string;
}

/** In the order of their names. */
export function namedCountries(codes: string[], locale: Locale): Country[] {
  const { compare } = new Intl.Collator(locale);
  return codes.map((code) => ({ code, name: countryName(code, locale) })).sort((a, b) => compare(a.name, b.name));
}
