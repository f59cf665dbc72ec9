import { currency } from "@/lib/pricing/currency";
import { foreignSign, isOwnCurrency } from "@/lib/spreadsheets/currency-signs";
import { MAX_FILE_BYTES, MAX_ROWS } from "@/lib/spreadsheets/limits";
import { excerpt, Unreadable } from "@/lib/spreadsheets/report";
import type { Layout } from "@/lib/spreadsheets/sheet";
import { plainWords } from "@/lib/spreadsheets/text";

/** The headings that we know, as `plainWords` spells them. A comma joins equals; a later string is a second choice. */
export const PRICE_HEADINGS = {
  sku: [
    "sku, variant sku, product sku, ma sku",
    "ma sp, ma san pham, ma hang, ma hang hoa, product code, item code",
    "code, ma",
  ],
  id: ["id, product id"],
  price: [
    "new price, gia moi, gia ban moi",
    "price, variant price, selling price, retail price, unit price, gia, gia ban, gia ban le, don gia, gia tien",
  ],
  regularPrice: ["regular price, list price, gia niem yet, gia ban thuong, gia thuong"],
  compareAt: ["compare at price, variant compare at price, original price, gia so sanh, gia goc"],
  salePrice: [
    "sale price, special price, promo price, discount price, discounted price, gia khuyen mai, gia km, gia sale, gia da giam",
  ],
  starts: [
    "date sale price starts, sale starts, sale start, sale start date, sale starts at, special price from date, ngay bat dau giam gia, bat dau khuyen mai",
    "starts, starts at, start date, bat dau, ngay bat dau, tu ngay",
  ],
  ends: [
    "date sale price ends, sale ends, sale end, sale end date, sale ends at, special price to date, ngay ket thuc giam gia, ket thuc khuyen mai",
    "ends, ends at, end date, ket thuc, ngay ket thuc, den ngay",
  ],
  period: ["sale price effective date"],
  currency: ["currency, currency code, tien te, loai tien, don vi tien te"],
  baseline: ["as exported"],
};

export type Role = keyof typeof PRICE_HEADINGS;
export type Columns = Partial<Record<string, number>>;

const AMOUNTS: readonly string[] = ["price", "regularPrice", "compareAt", "salePrice"];
const THOUSANDS = /\b(?:nghin|ngan|trieu|thousands?|millions?|k|x?1 ?000d?|000s?d?)\b/;
const UNIT_NOTE =
  /\b(?:don vi(?: tinh)?|dvt|units?|prices? in|currency) (nghin|ngan|trieu|thousand|million|x?1 ?000|usd|eur|gbp|vnd)/;
/** A note in brackets that makes a column something else: a shop's custom field, or a price that shoppers do not pay. */
const OTHER_MEANING = /\b(?:metafields?|custom|old|previous|cost|wholesale|cu|von|nhap|si|buon)\b/;
const NOTE = /[([].*[)\]]/;
const SALE_LIKE = /\b(?:sale|discount|promo\w*|compare at|khuyen mai|km|giam|chiet khau)\b/;

function otherUnit(): string {
  const { code, decimals } = currency();
  return `says that prices are not in ${decimals ? "" : "whole "}${code}`;
}

/** Reads headers by a table like `PRICE_HEADINGS`. */
export class Vocabulary<Known extends string> {
  readonly #roles = new Map<string, { role: Known; rank: number }>();

  constructor(headings: Record<Known, string[]>) {
    for (const [role, choices] of Object.entries(headings) as [Known, string[]][]) {
      choices.forEach((names, rank) => {
        for (const name of names.split(", ")) this.#roles.set(name.replaceAll(" ", ""), { role, rank });
      });
    }
  }

  find(heading: string): { role: Known; rank: number } | undefined {
    if (heading.length > 80 || OTHER_MEANING.test(plainWords(NOTE.exec(heading)?.[0] ?? ""))) return undefined;
    const words = plainWords(heading.replace(NOTE, "")).replace(/ \w+$/, (last) => (isOwnCurrency(last) ? "" : last));
    return this.#roles.get(words.replaceAll(" ", ""));
  }

  rolesIn(cells: readonly string[]): Set<Known> {
    return new Set(cells.flatMap((cell) => this.find(cell)?.role ?? []));
  }

  /** Finds each role's column in a header. Two equal candidates are refused, since either may be the one meant. */
  columnsOf(cells: readonly string[]): Partial<Record<Known, number>> {
    const known = cells.flatMap((heading, index) => {
      const found = this.find(heading);
      return found ? [{ ...found, heading, index }] : [];
    });
    const columns: Columns = {};
    for (const role of new Set(known.map((column) => column.role))) {
      const [best, next] = known.filter((column) => column.role === role).sort((a, b) => a.rank - b.rank);
      if (!best) continue;
      if (next?.rank === best.rank) {
        throw new Unreadable(next.heading, `and “${excerpt(best.heading)}” are two columns for one thing; keep one`);
      }
      if (AMOUNTS.includes(role) && (foreignSign(best.heading) || THOUSANDS.test(plainWords(best.heading)))) {
        throw new Unreadable(best.heading, otherUnit());
      }
      columns[role] = best.index;
    }
    return settle(columns) as Partial<Record<Known, number>>;
  }
}

const PRICES = new Vocabulary(PRICE_HEADINGS);

export const PRICE_FILE: Layout<Role> = {
  maxBytes: MAX_FILE_BYTES,
  maxRows: MAX_ROWS,
  needs: "a SKU column (SKU, Mã SP, id) and a price column (Price, Giá bán)",
  feedAttributes: ["id", "price", "sale_price", "sale_price_effective_date"],
  isHeader(cells) {
    const roles: Set<string> = PRICES.rolesIn(cells);
    return (roles.has("sku") || roles.has("id")) && AMOUNTS.some((role) => roles.has(role));
  },
  readHeader(cells) {
    const roles = PRICES.rolesIn(cells);
    // WooCommerce's shape. Its ID is its own, and would name some other product here.
    if (roles.has("regularPrice") && !roles.has("price") && !roles.has("sku")) {
      throw new Unreadable(cells.join(", "), "has another shop's IDs; add a SKU column");
    }
    const columns = PRICES.columnsOf(cells);
    // An id is not used beside a SKU.
    return roles.has("sku") ? { ...columns, id: undefined } : columns;
  },
};

/** Refuses a line above the header that puts the prices in another unit: “Đơn vị tính: nghìn đồng”. */
export function checkTitle(cells: readonly string[]): void {
  const title = cells.join(" ").trim().slice(0, 500);
  const unit = UNIT_NOTE.exec(plainWords(title))?.[1];
  if (unit && !isOwnCurrency(unit)) throw new Unreadable(title, otherUnit());
}

/** Beside a price, a regular price is the one to compare with. Alone, it is the price. */
function settle({ regularPrice, ...columns }: Columns): Columns {
  if (columns.price !== undefined) return { ...columns, compareAt: columns.compareAt ?? regularPrice };
  if (regularPrice !== undefined) return { ...columns, price: regularPrice };
  return columns.salePrice === undefined ? columns : { ...columns, price: columns.compareAt, compareAt: undefined };
}

/** The headings of the columns that change nothing. */
export function unusedHeadings(cells: readonly string[], columns: Columns): string[] {
  const used = new Set(Object.values(columns));
  return cells.filter((heading, index) => heading.trim() && !used.has(index));
}

/** Columns that seem to be about a sale, and that we do not read. */
export function unreadSaleColumns(cells: readonly string[]): number[] {
  return cells.flatMap((heading, index) =>
    !PRICES.find(heading) && SALE_LIKE.test(plainWords(heading)) ? [index] : [],
  );
}
