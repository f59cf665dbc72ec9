import { currency } from "@/lib/pricing/currency";
import { foreignSign } from "../currency-signs";

/** Turns a cell's value into the text that its format makes of it, as far as that bears on a price, a SKU or a date. */
export interface CellFormat {
  number(value: number): string;
  /** A workbook may store a date as ISO 8601 text, in place of a count of days. */
  date(iso: string): string;
}

const DAY_MS = 86_400_000;

/** Formats that a workbook uses by number alone. The currency ones (5 to 8) follow the reader's own locale. */
export function builtInFormat(id: number): string {
  if (id === 9 || id === 10) return "0%";
  if ((id >= 18 && id <= 22) || id === 32 || id === 33 || (id >= 45 && id <= 47)) return "yyyy-mm-dd hh:mm";
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "yyyy-mm-dd" : "General";
}

/** Excel keeps 15 digits, so 110000.00000000001 is 110000. A real 199.125 gains a 0, lest it pass for thousands. */
function digits(value: number): string {
  if (Number.isInteger(value)) return String(value);
  return String(Number(value.toPrecision(15))).replace(/\.\d{3}$/, "$&0");
}

function isoDateOf(serial: number, from1904: boolean): string {
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const moment = new Date(epoch + Math.round((serial * DAY_MS) / 1000) * 1000);
  return Number.isNaN(moment.getTime()) ? digits(serial) : moment.toISOString().slice(0, 19);
}

export function cellFormat(format: string, from1904: boolean): CellFormat {
  const [positive = ""] = format.replace(/[_*]./g, "").split(";");
  const literals = /"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]/g;
  const words = Array.from(positive.matchAll(literals), (found) => found[1] ?? found[2] ?? found[3] ?? "").join("");
  const pattern = positive.replace(literals, "").replace(/general/i, "");

  function date(iso: string): string {
    // A spreadsheet has no time zones, so a cell shows its digits as they are, even where a program has added a Z.
    const local = iso.replace(/(?:\.\d+)?Z?$/, "").replace(/^[\d-]{10}$/, "$&T00:00:00");
    // A date shown without a time means the whole day.
    return /h/i.test(pattern) ? local : local.replace(/T00:00(?::00)?$/, "");
  }
  const isDate = /[ydhsm]/i.test(pattern) && !/#|^0/.test(pattern);
  return {
    date,
    number: isDate ? (serial) => date(isoDateOf(serial, from1904)) : numberFormat(positive, pattern, words),
  };
}

/** `pattern` is the format without its literal text, and `words` is that text. */
function numberFormat(format: string, pattern: string, words: string): CellFormat["number"] {
  if (pattern.includes("%")) return (value) => `${digits(value * 100)}%`;
  const sign = foreignSign(words + pattern);
  if (sign) return (value) => `${digits(value)} ${sign}`;
  // The cell holds 199 and shows 199.000 or 199k. Nobody can say which was meant, so it reads as neither.
  const showsThousands = currency().decimals === 0 && /\.000(?![0#])/.test(pattern);
  if (showsThousands || (/000|^\s*(?:k|tr|ngh?[ìà]n)/i.test(words) && !/,\s*$/.test(pattern))) {
    const looksLarger = (value: number): boolean => value < 1000 || words !== "";
    return (value) => (looksLarger(value) ? `${digits(value)} shown as ${format}` : digits(value));
  }
  if (/^0+$/.test(pattern)) return (value) => digits(value).padStart(pattern.length, "0");
  return digits;
}
