import { isOwnCurrency } from "../../price-files/currency-signs";
import { readLines } from "../../price-files/lines";
import { saleDateReader } from "../../price-files/read";
import type { Report } from "../../price-files/report";
import { plainWords } from "../../price-files/text";
import type { Item } from "../types";
import { CATALOG_FILE, type CatalogLine } from "./columns";
import { readPlain } from "./plain";
import { isShopify, readShopify } from "./shopify";
import { isWooCommerce, readWooCommerce } from "./woocommerce";

const TOTAL = /^(?:(?:grand |sub ?)?totals?|sum|tong(?: cong)?|cong)$/;

/** People add a row of units below the header, and a total below the last row. Either has one label at most. */
function isProductRow(line: CatalogLine, report: Report): boolean {
  const [label = "", another] = [line.handle, line.name, line.sku, line.id].filter(Boolean);
  if (another) return true;
  if (!label) return !isOwnCurrency(line.price ?? "");
  const isTotal = !line.optionValue1 && !line.images && TOTAL.test(plainWords(label));
  if (isTotal) report.skip(line, label, "is a total");
  return !isTotal;
}

/** Reads a catalogue of any format. Rows that are skipped or faulty go to `report`. */
export async function readCatalogFile(file: Buffer, timeZone: string, report: Report): Promise<Item[]> {
  const lines = (await readLines(file, CATALOG_FILE, report)).filter((line) => isProductRow(line, report));
  const reading = { report, readDate: saleDateReader(lines, timeZone) };
  // The sheets of one workbook may differ in format.
  const formatOf = (line: CatalogLine) =>
    isShopify(line) ? readShopify : isWooCommerce(line) ? readWooCommerce : readPlain;
  return [readShopify, readWooCommerce, readPlain].flatMap((read) =>
    read(
      lines.filter((line) => formatOf(line) === read),
      reading,
    ),
  );
}
