import { currency } from "@/lib/pricing/currency";
import { toDecimal } from "@/lib/pricing/money";
import type { Report } from "@/lib/spreadsheets/report";
import { decodeEntities } from "../description";
import { generateSku } from "../names";
import type { Hidden, Variant } from "../types";
import { firstReason, type Reading, readFlag, readStock, readText, readVariant } from "./cells";
import type { CatalogLine } from "./columns";

const DRAFT = "is a draft";
const UNPUBLISHED: Record<string, string> = { "0": "is private", "-1": DRAFT, "2": "is awaiting review" };
const PRICES = ["price", "salePrice"] as const;
const DECIMAL = /^(\d{0,12})([.,])(\d+)$/;

export function isVariation({ type, parent }: CatalogLine): boolean {
  return type ? /\bvariation\b/i.test(type) : Boolean(parent);
}

/** WordPress stores “&” as `&amp;`, and WooCommerce writes a comma inside one value of a list as `\,`. */
export function readName(cell: string | undefined): string | undefined {
  return readText(cell && decodeEntities(cell).replaceAll("\\,", ","));
}

/** WooCommerce puts a space after each comma of a list, so where there is one, a bare comma is a decimal mark. */
export function splitList(cell = ""): string[] {
  return cell.split(/(?<!\\), /.test(cell) ? /(?<!\\), / : /(?<!\\),/);
}

export function hiddenOf(line: CatalogLine): Hidden | undefined {
  const { published, visibility } = line;
  const reason = published
    ? (UNPUBLISHED[Number(published.replace("'", ""))] ?? (!readFlag(published) && "is not published"))
    : undefined;
  return firstReason(
    // A variation cannot be a draft. WooCommerce calls it one only because its parent was.
    reason === DRAFT && isVariation(line) ? undefined : reason,
    visibility?.trim().toLowerCase() === "hidden" ? "is hidden" : undefined,
  );
}

export function countOf({ stock }: CatalogLine): Variant["stock"] {
  return stock?.trim() === "parent" ? undefined : readStock(stock, { mayBeOversold: true });
}

function stockOf(line: CatalogLine): Variant["stock"] {
  if (readFlag(line.backorders)) return null;
  const count = countOf(line);
  if (count !== undefined) return count;
  const inStock = readFlag(line.inStock);
  if (inStock === false) return 0;
  if (line.stock) return "counted";
  return inStock ? (line.stock === undefined ? "some" : null) : undefined;
}

/** A tool that takes the column for decimals saves 42 as 42.0. */
export const idOf = (line: CatalogLine): string | undefined => readText(line.id)?.replace(/\.0+$/, "");

export function variantOf(line: CatalogLine, reading: Reading, parentHidden?: Hidden): Variant {
  const variant = readVariant(line, reading, firstReason(parentHidden, hiddenOf(line)));
  const id = idOf(line);
  variant.stock = stockOf(line);
  variant.generatedSku = id ? `WC-${id}` : generateSku([line.name ?? ""]);
  return variant;
}

/**
 * WooCommerce stores a price with any number of decimals, and rounds it only to show it. Three digits after a mark may
 * be thousands, so they are rounded only if other prices show that the mark is the decimal one.
 */
export function roundPrices(lines: CatalogLine[], report: Report): void {
  const { decimals } = currency();
  const cells = lines.flatMap((line) => PRICES.map((role) => ({ line, role, parts: DECIMAL.exec(line[role] ?? "") })));
  const decimalMarks = new Set(cells.map(({ parts }) => (parts?.[3]?.length === 3 ? undefined : parts?.[2])));
  for (const { line, role, parts } of cells) {
    const [cell = "", whole = "", mark, fraction = ""] = parts ?? [];
    const mayBeThousands = fraction.length === 3 && /^[1-9]\d{0,2}$/.test(whole);
    if (fraction.length <= decimals || (mayBeThousands && !(decimals > 0 && decimalMarks.has(mark)))) continue;
    const rounded = toDecimal(Number(whole + fraction.slice(0, decimals)) + Number(fraction.charAt(decimals) >= "5"));
    if (/[1-9]/.test(fraction.slice(decimals))) report.skip(line, cell, `is rounded to ${rounded}`);
    line[role] = rounded;
  }
}
