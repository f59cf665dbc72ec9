import { readLines } from "../../price-files/lines";
import { saleDateReader } from "../../price-files/read";
import type { Report } from "../../price-files/report";
import type { Item } from "../types";
import { CATALOG_FILE, type CatalogLine } from "./columns";
import { readPlain } from "./plain";
import { isShopify, readShopify } from "./shopify";
import { isWooCommerce, readWooCommerce } from "./woocommerce";

/** Reads a catalogue of any format. Rows that are skipped or faulty go to `report`. */
export async function readCatalogFile(file: Buffer, timeZone: string, report: Report): Promise<Item[]> {
  const lines = await readLines(file, CATALOG_FILE, report);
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
