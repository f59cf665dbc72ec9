import { currency } from "@/lib/pricing/currency";
import { formatMoney, MAX_PRICE, toDecimal } from "@/lib/pricing/money";
import { foreignSign, withoutOwnSign } from "./currency-signs";
import { Unreadable } from "./report";
import { tidy } from "./text";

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
 * Minor units, from an amount as people write it: 19.99, $1,299.00, 19,99 €, 199.000 ₫, 85k, 1tr250. It is the inverse
 * of `toDecimal`. Zero is left for the caller to judge.
 */
export function readAmount(cell: string): number {
  const { code, decimals } = currency();
  const refuse = (reason: string): never => {
    throw new Unreadable(cell, reason);
  };
  const tooFine = (): never =>
    refuse(
      decimals ? `has more than the ${decimals} decimals of ${code}` : `has a fraction, and ${code} has no fractions`,
    );
  if (cell.length + decimals <= 10 && /^\d+$/.test(cell)) return Number(cell) * 10 ** decimals;

  const written = tidy(cell).replace(/^(\p{Sc}?)(?=[.,]\d)/u, (sign) => `${sign}0`);
  const text = withoutOwnSign(written.toLowerCase()).replace(/ ?[.,]-$/, "");
  if (foreignSign(cell)) refuse(`is not in ${code}, the shop's only currency`);
  if (/^[-−(] ?\p{Sc}?\d|\d-$/u.test(text)) refuse("is negative; a price is above zero");
  const [, first, rest = "", exponent] = /^(\d)(?:[.,](\d+))?e\+?(\d+)$/.exec(text) ?? [];
  if (exponent) {
    const digits = Number(exponent);
    if (rest.length < digits) refuse("is in scientific notation, and may have lost digits; write it in full");
    return readAmount(`${first}${rest.slice(0, digits)}.${rest.slice(digits).padEnd(4, "0")}`);
  }

  const { number = text, unit, tail } = WITH_UNIT.exec(text)?.groups ?? {};
  const zeros = unit ? UNITS.get(unit) : 0;
  // Three digits after a lone mark are thousands where there are no decimals, and decimals after the point of a dinar.
  const isDinars = decimals === 3 && !unit && /^\d+\.\d{3}$/.test(number);
  const parts = ((isDinars ? null : GROUPED.exec(number)) ?? UNGROUPED.exec(number))?.groups;
  if (zeros === undefined || !parts?.whole || (tail && parts.fraction)) {
    const examples = decimals
      ? `${toDecimal(1999)} or ${formatMoney(1999, "en")}`
      : `199000 or ${formatMoney(199_000, "vi")}`;
    return refuse(`is not an amount in ${code}; write it like ${examples.replace(/\s/g, " ")}`);
  }
  if (unit ? /^\d+[.,]\d{3}$/.test(number) : decimals > 0 && !isDinars && /^[1-9]\d{0,2}[.,]\d{3}$/.test(number)) {
    const advice = unit ? "in full" : `with no thousands mark and ${decimals} decimals after a point`;
    refuse(`is ambiguous: its mark may be decimal or thousands; write it ${advice}`);
  }

  const places = zeros + decimals;
  const fraction = (tail ?? parts.fraction ?? "").padEnd(places, "0");
  if (/[1-9]/.test(fraction.slice(places))) tooFine();
  const amount = Number(parts.whole.replace(/\D/g, "") + fraction.slice(0, places));
  return amount <= MAX_PRICE
    ? amount
    : refuse(`is above the highest price, ${(MAX_PRICE / 10 ** decimals).toLocaleString("en")}`);
}

export function readPrice(cell: string): number {
  const amount = readAmount(cell);
  if (amount === 0) throw new Unreadable(cell, "is zero; a price is above zero");
  return amount;
}
