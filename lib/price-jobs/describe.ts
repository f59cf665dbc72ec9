import { formatDateTime, formatNumber } from "@/lib/platform/i18n/format";
import { OPEN_END } from "@/lib/pricing/moments";
import { formatMoney } from "@/lib/pricing/money";
import type { Rule } from "./types";

/** “1 product”, “12,000 products”. */
export function countOf(count: number, thing: string): string {
  return `${formatNumber(count, "en")} ${thing}${count === 1 ? "" : "s"}`;
}

export function money(amount: number): string {
  return formatMoney(amount, "en");
}

export function signOf(value: number): string {
  return value < 0 ? "−" : "+";
}

/** “−20% on Lanterns, rounded to ₫1,000”. */
export function describeRule(rule: Rule, products: string): string {
  const step = rule.ending ? `end in ${money(rule.ending)}` : money(rule.roundTo);
  const rounded = rule.roundTo > 1 ? `, rounded to ${step}` : "";
  if ("price" in rule) return `${money(rule.price)} for ${products}${rounded}`;
  if ("amount" in rule) return `${signOf(rule.amount)}${money(Math.abs(rule.amount))} on ${products}${rounded}`;
  return `${signOf(rule.percent)}${Math.abs(rule.percent)}% on ${products}${rounded}`;
}

/** “3 Jan 2027, 00:00 to 4 Jan 2027, 00:00”. A null start is now. */
export function describePeriod(startsAt: Date | string | null, endsAt: Date | string, timeZone: string): string {
  const start = startsAt ? formatDateTime(startsAt, "en", timeZone) : "now";
  return +new Date(endsAt) >= +OPEN_END
    ? `from ${start}, with no end`
    : `${start} to ${formatDateTime(endsAt, "en", timeZone)}`;
}
