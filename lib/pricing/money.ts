import type { Locale } from "@/lib/platform/i18n/locale";

/** The highest price, in đồng. The dearest possible cart then still adds up exactly in a JavaScript number. */
export const MAX_PRICE = 10_000_000_000;

/** The most that PostgreSQL's `integer` holds. */
export const MAX_STOCK = 2 ** 31 - 1;

const FORMATS: Record<Locale, Intl.NumberFormat> = {
  en: new Intl.NumberFormat("en", { style: "currency", currency: "VND" }),
  vi: new Intl.NumberFormat("vi", { style: "currency", currency: "VND" }),
};

/** `₫199,000` in English, `199.000 ₫` in Vietnamese. */
export function formatMoney(amount: number, locale: Locale): string {
  return FORMATS[locale].format(amount);
}
