import { readLines } from "@/lib/price-jobs/files/lines";
import { saleDateReader } from "@/lib/price-jobs/files/read";
import { isOwnCurrency } from "@/lib/spreadsheets/currency-signs";
import type { Report } from "@/lib/spreadsheets/report";
import { namesTotal, unguardCell } from "@/lib/spreadsheets/text";
import type { Item } from "../types";
import { CATALOG_FILE, type CatalogLine } from "./columns";
import { readPlain } from "./plain";
import { isShopify, readShopify } from "./shopify";
import { isShopifyInventory, readShopifyInventory } from "./shopify-inventory";
import { isWooCommerce, readWooCommerce } from "./woocommerce";

/** People add a row of units below the header, and a total below the last row. Either has one label at most. */
function isProductRow(line: CatalogLine, report: Report): boolean {
  const [label = "", another] = [line.handle, line.name, line.sku, line.id].filter(Boolean);
  if (another) return true;
  if (!label) return !isOwnCurrency(line.price ?? "");
  const isTotal = !line.optionValue1 && !line.images && namesTotal(label);
  if (isTotal) report.skip(line, label, "is a total");
  return !isTotal;
}

/** The first that fits a row reads it. The sheets of one workbook may differ in format. */
const FORMATS = [
  { fits: isShopifyInventory, read: readShopifyInventory },
  { fits: isShopify, read: readShopify },
  { fits: isWooCommerce, read: readWooCommerce },
  { fits: () => true, read: readPlain },
];

/** A CSV export that is saved as a workbook keeps the apostrophes that guarded cells such as 00123. */
function unguard(line: CatalogLine): CatalogLine {
  if (line.sheet === undefined) return line;
  const cells = Object.entries(line).map(([role, cell]) => [role, typeof cell === "string" ? unguardCell(cell) : cell]);
  return { ...Object.fromEntries(cells), sheet: line.sheet };
}

/** Reads a catalogue of any format. Rows that are skipped or faulty go to `report`. */
export async function readCatalogFile(file: Buffer, timeZone: string, report: Report): Promise<Item[]> {
  const lines = (await readLines(file, CATALOG_FILE, report)).map(unguard).filter((line) => isProductRow(line, report));
  const reading = { report, readDate: saleDateReader(lines, timeZone) };
  const formats = lines.map((line) => FORMATS.find(({ fits }) => fits(line)));
  return FORMATS.flatMap((format) =>
    format.read(
      lines.filter((_, at) => formats[at] === format),
      reading,
    ),
  );
}
