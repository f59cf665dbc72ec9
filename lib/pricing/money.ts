import type { Locale } from "@/lib/platform/i18n/locale";
import { currency } from "./currency";

/** The highest price, in minor units. The dearest possible cart then still adds up exactly in a JavaScript number. */
export const MAX_PRICE = 10_000_000_000;

/** The most that PostgreSQL's `integer` holds. */
export const MAX_STOCK = 2 ** 31 - 1;

/** `part / whole` of an amount, rounded half up. The product can be too large for a number. */
export function shareOf(amount: number, part: number, whole: number): number {
  return amount && Number((2n * BigInt(amount) * BigInt(part) + BigInt(whole)) / (2n * BigInt(whole)));
}

const formats = new Map<string, Intl.NumberFormat>();

/** `₫199,000` or `$19.99` in English, `199.000 ₫` in Vietnamese. `short` leaves out decimals that are all zero. */
export function formatMoney(amount: number, locale: Locale, { short = false } = {}): string {
  const { code, decimals } = currency();
  const digits = short && amount % 10 ** decimals === 0 ? 0 : decimals;
  const key = `${locale} ${code} ${digits}`;
  const format =
    formats.get(key) ??
    new Intl.NumberFormat(locale, {
      style: "currency",
      currency: code,
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    });
  formats.set(key, format);
  return format.format(toDecimal(amount));
}

/** An amount as a form, a file or a feed holds it: 1999 cents is `19.99`. `readAmount` is its inverse. */
export function toDecimal(amount: number): `${number}` {
  const { decimals } = currency();
  const digits = String(Math.abs(amount)).padStart(decimals + 1, "0");
  const text = decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
  return (amount < 0 ? `-${text}` : text) as `${number}`;
}
