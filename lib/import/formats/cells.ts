import { isPictureUrl, PICTURE_URL_RULE } from "@/lib/admin/pictures/urls";
import { MAX_DESCRIPTION, MAX_LINE } from "@/lib/admin/products/limits";
import { amountsOf, saleOf } from "@/lib/price-jobs/files/read";
import { MAX_STOCK } from "@/lib/pricing/money";
import type { DateReader } from "@/lib/spreadsheets/dates";
import { type Place, type Report, Unreadable } from "@/lib/spreadsheets/report";
import { plainWords, tidy } from "@/lib/spreadsheets/text";
import { oneLine } from "../names";
import type { Hidden, Variant } from "../types";
import type { CatalogLine } from "./columns";

/** What the rows of one file are read with. */
export interface Reading {
  report: Report;
  readDate: DateReader;
}

const YES = /^(?:true|yes|y|1|continue|notify|co|(?:on )?backorder|pre ?order|in ?stock|available|con(?: hang)?)$/;
const NO = /^(?:false|no|n|0|deny|khong|out ?of ?stock|sold out|het(?: hang)?)$/;
/** A spreadsheet saves TRUE and FALSE in its own language. These are as `plainWords` spells them. */
const TRUE = /^(?:wahr|vrai|verdade[ri]+o|vero|waar|sa(?:nt|nd|nn)|tosi|pra[vw]da|igaz|dogru|истина|dung|ja|oui|si)$/;
const FALSE = /^(?:fals(?:ch|o|kt?)|faux|onwaar|usann|epatosi|fałsz|nepravda|hamis|yanlıs|ложь|sai|nein|non)$/;
const UNCOUNTED = /^(?:unlimited|not tracked|untracked|not counted|khong gioi han)$/;
const COUNT = /^([-−])?(\d+|[1-9]\d{0,2}(?:[., '’]\d{3})+)(?:[.,]00?)?$/;

/** Undefined if the cell is empty or the file has no such column, as with every reader here. */
export function readText(cell: string | undefined): string | undefined {
  if (cell && cell.length > MAX_LINE) throw new Unreadable(cell, `is longer than ${MAX_LINE} characters`);
  return (cell && oneLine(cell)) || undefined;
}

/** An empty cell is an empty description. */
export function readDescription(cell: string | undefined): string | undefined {
  if (!cell || cell.length <= MAX_DESCRIPTION) return cell;
  throw new Unreadable(cell, `is longer than ${MAX_DESCRIPTION.toLocaleString("en")} characters`);
}

/** The last part of a path like “Clothing > Tops > Shirts”. */
export function readCategory(path: string | undefined): string | undefined {
  return readText(path?.split(" > ").at(-1));
}

export function readFlag(cell: string | undefined): boolean | undefined {
  if (!cell) return undefined;
  const word = /\d/.test(cell) ? String(Number(cell)) : plainWords(cell);
  if (YES.test(word) || TRUE.test(word)) return true;
  if (NO.test(word) || FALSE.test(word)) return false;
  throw new Unreadable(cell, "is neither yes nor no; write TRUE or FALSE");
}

/** The first reason to hide something. It is on sale if there is none, and some column says so. */
export function firstReason(...reasons: (Hidden | undefined)[]): Hidden | undefined {
  return reasons.find(Boolean) ?? reasons.find((reason) => reason === false);
}

/** A count, or words like “in stock”. Shopify and WooCommerce count below zero once they have oversold. */
export function readStock(cell: string | undefined, { mayBeOversold = false } = {}): Variant["stock"] {
  if (!cell) return undefined;
  const [, minus, digits] = COUNT.exec(cell) ?? COUNT.exec(tidy(cell)) ?? [];
  const count = Number(digits?.replace(/\D/g, ""));
  if (count <= MAX_STOCK && (!minus || mayBeOversold)) return minus ? 0 : count;
  const words = digits ? "" : plainWords(cell);
  if (UNCOUNTED.test(words)) return null;
  if (!/\d/.test(words) && (YES.test(words) || NO.test(words))) return YES.test(words) ? "some" : 0;
  throw new Unreadable(cell, `is not a stock; write a whole number from 0 to ${MAX_STOCK}, or “in stock”`);
}

/** A cell that is no URL is listed, and costs no product. */
export function readPictureUrl(place: Place, cell: string | undefined, report: Report): string | undefined {
  const url = cell && oneLine(cell).replace(/^\/\//, "https://");
  if (!url || isPictureUrl(url)) return url || undefined;
  report.skip(place, url, `is left out: a picture ${PICTURE_URL_RULE}`);
  return undefined;
}

/** URLs with commas between them. A URL may hold commas of its own. */
export function readPictureList(place: Place, cell: string | undefined, report: Report): { url: string }[] {
  const urls = cell?.split(/[,|\n] ?(?=https?:\/\/)|, /i).flatMap((part) => readPictureUrl(place, part, report) ?? []);
  return [...new Set(urls)].map((url) => ({ url }));
}

/** A row's SKU, price and sale. The prices are read as in a price file. */
export function readVariant(line: CatalogLine, { readDate, report }: Reading, hidden?: Hidden): Variant {
  // A draft often has 0.00 for the price that it has yet to be given.
  const [price, salePrice] = amountsOf(hidden && /^0[.,]?0*$/.test(line.price ?? "") ? { ...line, price: "" } : line);
  return {
    sheet: line.sheet,
    row: line.row,
    sku: readText(line.sku),
    price: price ?? undefined,
    sale: line.price === "" && salePrice === null ? undefined : saleOf(line, salePrice, readDate, report),
    datesSales: (line.starts ?? line.ends ?? line.period) !== undefined,
    hidden,
  };
}
