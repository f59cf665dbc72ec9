/** Lower case, with no accents and single spaces between words: “Giá_bán (VNĐ)” becomes “gia ban vnd”. */
export function plainWords(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll("đ", "d")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/** Drops the differences that nobody sees: Unicode forms, zero-width marks, kinds and runs of space. */
export function tidy(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** SKUs that differ only in case or in unseen ways have the same fold. */
export function foldSku(sku: string): string {
  return tidy(sku).toUpperCase();
}

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)";
/** What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. */
const ACTIVE_FORMS = [
  String.raw`\s*[=+\-@＝＋－＠]|[\t\r\n]`,
  // 00123, .5, 1E5, 1-2, $5, 10 AM, 1 May
  String.raw`[$€£.]?\d[\d\s.,:/e%+-]*(?:[$€£₫]|[ap]m|${MONTH}[\d -]*)?$`,
  String.raw`${MONTH}[ -]?\d[\d, ]*$`,
  "(?:true|false)$",
];
const ACTIVE = new RegExp(`^'*(?:${ACTIVE_FORMS.join("|")})`, "i");

// Where Excel expects semicolons, it starts a new cell or row here, quoted or not.
const SPLIT_OFF = /(?<=[;\r\n])(?='*[ "]*[=+\-@])/g;
const GUARDED_SPLIT = /(?<=[;\r\n])'(?='*[ "]*[=+\-@])/g;

/** Keeps a CSV cell as text in a spreadsheet, with the customary apostrophe. */
export function guardCell(text: string): string {
  const inside = text.replace(SPLIT_OFF, "'");
  return ACTIVE.test(inside) ? `'${inside}` : inside;
}

/** Reverses `guardCell`, and the other way that programs keep a cell as text: ="00123". */
export function unguardCell(text: string): string {
  if (!text.includes("'")) return /^="([^"]*)"$/.exec(text)?.[1] ?? text;
  return (text.startsWith("'") && ACTIVE.test(text) ? text.slice(1) : text).replace(GUARDED_SPLIT, "");
}

export const namesTotal = (label: string): boolean =>
  /^(?:(?:grand |sub ?)?totals?|sum|tong(?: cong)?|cong)$/.test(plainWords(label));
