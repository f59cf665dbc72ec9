import { currency } from "@/lib/pricing/currency";
import { tidy } from "./text";

/** Any currency's sign, with the letters of CA$ or R$, and the common codes. Others, such as ALL and TOP, are words too. */
const SIGNS =
  /(?<![a-z])[a-z]{1,3}\$|\p{Sc}|(?<![a-z])(?:usd|eur|gbp|jpy|cny|rmb|krw|thb|sgd|aud|cad|nzd|chf|myr|idr|php|inr|twd|hkd|vnd|mxn|brl|sek|nok|dkk|pln|kwd)(?![a-z])/giu;

const known = new Map<string, string[]>();

/** The ways to write the shop's currency, in lower case and longest first: usd, us$ and $. */
function ownSigns(): string[] {
  const { code } = currency();
  let signs = known.get(code);
  if (!signs) {
    const symbols = (["symbol", "narrowSymbol"] as const).flatMap((currencyDisplay) =>
      ["en", "en-GB"].flatMap((language) =>
        new Intl.NumberFormat(language, { style: "currency", currency: code, currencyDisplay })
          .formatToParts(1)
          .flatMap(({ type, value }) => (type === "currency" ? [value] : [])),
      ),
    );
    const words = code === "VND" ? ["vnđ", "đồng", "dong", "đ", "d"] : [];
    signs = [code, ...symbols, ...words].map((sign) => tidy(sign).toLowerCase()).sort((a, b) => b.length - a.length);
    known.set(code, signs);
  }
  return signs;
}

/** Whether a cell only names the shop's currency. */
export function isOwnCurrency(cell: string): boolean {
  return ownSigns().includes(
    tidy(cell)
      .toLowerCase()
      .replace(/^[([]|[)\]]$/g, ""),
  );
}

/** The first sign or code of another currency in the text. */
export function foreignSign(text: string): string | undefined {
  return text.match(SIGNS)?.find((sign) => !isOwnCurrency(sign));
}

/** Lower-case text without the shop's currency before or after it. */
export function withoutOwnSign(text: string): string {
  // A lone d stands for the đồng only after the number.
  const before = ownSigns().find((sign) => sign !== "d" && text.startsWith(sign))?.length ?? 0;
  const after = ownSigns().find((sign) => text.endsWith(sign))?.length ?? 0;
  return text.slice(before, text.length - after).trim();
}
