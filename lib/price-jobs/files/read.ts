import { currency } from "@/lib/pricing/currency";
import { OPEN_END } from "@/lib/pricing/moments";
import { readAmount, readPrice } from "@/lib/spreadsheets/amount";
import { isOwnCurrency } from "@/lib/spreadsheets/currency-signs";
import { type DateReader, dateReader } from "@/lib/spreadsheets/dates";
import { MAX_KEY_LENGTH } from "@/lib/spreadsheets/limits";
import { type Place, type Report, Unreadable } from "@/lib/spreadsheets/report";
import { isCatalogBaseline } from "@/lib/spreadsheets/three-way";
import { type Baseline, readBaseline } from "./baseline";
import { PRICE_FILE, type Role } from "./columns";
import { type Line, readLines } from "./lines";

type PriceLine = Line<Role>;

export interface FileSale {
  price: number;
  /** Null starts at once. */
  startsAt: Date | null;
  endsAt: Date;
}

/** What one row says about one product. */
export interface Entry extends Place {
  key: string;
  /** The key came from an `id` column, which holds a SKU in a Merchant feed and may hold our own id. */
  mayBeId: boolean;
  /** The list price; null leaves it alone. */
  price: number | null;
  /** Null says that there is no sale. Undefined says nothing: the sheet has no sale columns. */
  sale: FileSale | null | undefined;
  /** Only in a row of the shop's own export. */
  baseline?: Baseline;
}

/** A Merchant feed gives both dates in one cell, with a slash between. */
function datesOf({ starts = "", ends = "", period }: PriceLine): [starts: string, ends: string] {
  if (!period) return [starts, ends];
  const [from = "", to, ...more] = period.split("/");
  if (to === undefined || more.length > 0) throw new Unreadable(period, "is not a period like 2027-01-01/2027-01-31");
  return [from, to];
}

/** The list price and the sale price. A compare-at price above the price is the list price of goods on sale. */
export function amountsOf(line: PriceLine): [list: number | null, sale: number | null] {
  if (line.currency && !isOwnCurrency(line.currency)) {
    throw new Unreadable(line.currency, `is not ${currency().code}, the shop's only currency`);
  }
  const price = line.price ? readPrice(line.price) : null;
  const sale = line.salePrice ? readPrice(line.salePrice) : null;
  const compareAt = line.compareAt ? readAmount(line.compareAt) : 0;
  if (price === null || compareAt <= price) return [price, sale];
  if (sale !== null)
    throw new Unreadable(
      line.salePrice ?? "",
      "is a second sale price, beside a price below the compare-at price; keep one",
    );
  return [compareAt, price];
}

function entryOf(line: PriceLine, readDate: DateReader, report: Report): Entry | null {
  const key = line.sku ?? line.id ?? "";
  // A second header row may give the units.
  if (!key && isOwnCurrency(line.price ?? "")) return null;
  if (!key) {
    report.skip(line, line.price || line.salePrice || "", "has no SKU");
    return null;
  }
  const [price, salePrice] = amountsOf(line);
  const baseline = line.baseline && !isCatalogBaseline(line.baseline) ? readBaseline(key, line.baseline) : undefined;
  if (price === null && salePrice === null && !baseline?.sale) {
    report.skip(line, key, "has no price");
    return null;
  }
  if (key.length > MAX_KEY_LENGTH) throw new Unreadable(key, "is too long for a SKU");
  const entry = { sheet: line.sheet, row: line.row, key, mayBeId: line.sku === undefined, price, baseline };
  return { ...entry, sale: saleOf(line, salePrice, readDate, report, baseline) };
}

/** The sale that a row gives, as `Entry` has it. */
export function saleOf(
  line: PriceLine,
  salePrice: number | null,
  readDate: DateReader,
  report: Report,
  baseline?: Baseline,
): Entry["sale"] {
  const [starts, ends] = datesOf(line);
  if (salePrice === null) {
    const hasSaleColumn = line.salePrice !== undefined || line.compareAt !== undefined;
    if ((starts || ends) && !baseline?.sale) {
      if (!hasSaleColumn) throw new Unreadable(starts || ends, "dates a sale, but there is no Sale price column");
      report.skip(line, starts || ends, "dates a sale that has no sale price; only the list price is used");
    }
    return hasSaleColumn ? null : undefined;
  }
  // Deleting a column of an export is no edit of its cells.
  const unlessDeleted = (cell: string | undefined) => (cell === undefined ? baseline?.sale : undefined);
  const startsAt = starts ? readDate(starts, "start") : (unlessDeleted(line.starts)?.startsAt ?? null);
  const endsAt = ends ? readDate(ends, "end") : (unlessDeleted(line.ends)?.endsAt ?? OPEN_END);
  if (startsAt && startsAt >= endsAt) throw new Unreadable(ends || starts, "ends the sale before it starts");
  return { price: salePrice, startsAt, endsAt };
}

export function saleDateReader(lines: PriceLine[], timeZone: string): DateReader {
  const dates = new Set<string>();
  for (const { starts, ends } of lines) if (starts || ends) dates.add(starts ?? "").add(ends ?? "");
  return dateReader(dates, timeZone);
}

/** Reads a price file of any shape. Rows that are skipped or faulty go to `report`. */
export async function readPriceFile(file: Buffer, timeZone: string, report: Report): Promise<Entry[]> {
  const lines = await readLines(file, PRICE_FILE, report);
  const readDate = saleDateReader(lines, timeZone);

  const entries: Entry[] = [];
  // Lines are let go as they are read, so that a large file is not in memory twice.
  while (lines.length > 0) {
    for (const line of lines.splice(0, 2000)) {
      report.attempt(line, () => {
        const entry = entryOf(line, readDate, report);
        if (entry) entries.push(entry);
      });
    }
  }
  return entries;
}
