import { MAX_PRICE } from "@/lib/pricing/money";
import { Unreadable } from "./report";
import { tidy } from "./text";

const DONG = /^(?:vn[dđ]|[₫đ]) ?| ?(?:vn[dđ]|đồng|dong|[₫đd]|[.,]-)$/g;
export const FOREIGN_CURRENCY =
  /(?!₫)\p{Sc}|(?<![a-z])(?:usd|eur|gbp|jpy|cny|rmb|krw|thb|sgd|aud|cad|chf|myr|idr|php|inr|twd|hkd)(?![a-z])/iu;

const FRACTION = "has a fraction, and the đồng has no fractions";

/** Market shorthand, as powers of ten. */
const UNITS = new Map([
  ...["k", "nghìn", "nghin", "ngàn", "ngan"].map((word) => [word, 3] as const),
  ...["tr", "triệu", "trieu"].map((word) => [word, 6] as const),
  ...["tỷ", "tỉ", "ty"].map((word) => [word, 9] as const),
]);

const GROUPED = /^(?<whole>[1-9]\d{0,2}(?<mark>[., '’])\d{3}(?:\k<mark>\d{3})*)(?:(?!\k<mark>)[.,](?<fraction>\d+))?$/;
const UNGROUPED = /^(?<whole>\d+)(?:[.,](?<fraction>\d+))?$/;
const WITH_UNIT = /^(?<number>\d[\d., '’]*?) ?(?<unit>\p{L}+) ?(?<tail>\d|\d{3})?$/u;

/**
 * Whole đồng, from an amount as people write it: 199000, 199.000 ₫, 1,250,000.00, 85k, 1tr250.
 * The đồng has no fractions, so three digits after a mark are thousands. Zero is left for the caller to judge.
 */
export function readAmount(cell: string): number {
  const refuse = (reason: string): never => {
    throw new Unreadable(cell, reason);
  };
  if (/^\d{1,10}$/.test(cell)) return Number(cell);

  const text = tidy(cell).toLowerCase().replace(DONG, "");
  if (FOREIGN_CURRENCY.test(cell)) refuse("is not in VND, the shop's only currency");
  if (/^[-−(] ?\d|\d-$/.test(text)) refuse("is negative; a price is above zero");
  const [, first, rest = "", exponent] = /^(\d)(?:[.,](\d+))?e\+?(\d+)$/.exec(text) ?? [];
  if (exponent) {
    const digits = Number(exponent);
    if (rest.length < digits) refuse("is in scientific notation, and may have lost digits; write it in full");
    return /[1-9]/.test(rest.slice(digits)) ? refuse(FRACTION) : readAmount(first + rest.slice(0, digits));
  }

  const { number = text, unit, tail } = WITH_UNIT.exec(text)?.groups ?? {};
  const zeros = unit ? UNITS.get(unit) : 0;
  const parts = (GROUPED.exec(number) ?? UNGROUPED.exec(number))?.groups;
  if (zeros === undefined || !parts?.whole || (tail && parts.fraction)) {
    return refuse("is not an amount in VND; write it like 199000 or 199.000 ₫");
  }
  if (unit && /^\d+[.,]\d{3}$/.test(number))
    refuse("is ambiguous: its mark may be decimal or thousands; write it in full");

  const fraction = (tail ?? parts.fraction ?? "").padEnd(zeros, "0");
  if (/[1-9]/.test(fraction.slice(zeros))) refuse(FRACTION);
  const amount = Number(parts.whole.replace(/\D/g, "") + fraction.slice(0, zeros));
  return amount <= MAX_PRICE ? amount : refuse(`is above the highest price, ${MAX_PRICE.toLocaleString("en")}`);
}

/** Whether a cell only names our currency. */
export function isDong(cell: string): boolean {
  return /^[([]?(?:vn[dđ]|[₫đ]|đồng|dong)[)\]]?$/i.test(tidy(cell));
}

export function readPrice(cell: string): number {
  const amount = readAmount(cell);
  if (amount === 0) throw new Unreadable(cell, "is zero; a price is above zero");
  return amount;
}
