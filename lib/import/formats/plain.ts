import { plainWords } from "@/lib/spreadsheets/text";
import { BASELINE_HEADING } from "@/lib/spreadsheets/three-way";
import { generateSku } from "../names";
import type { Hidden, Item } from "../types";
import {
  firstReason,
  type Reading,
  readCategory,
  readDescription,
  readFlag,
  readPictureList,
  readStock,
  readText,
  readVariant,
} from "./cells";
import type { CatalogLine } from "./columns";

/** In a sheet of one's own, Status may mean anything, so only these words count. */
function hiddenOf({ status, published }: CatalogLine): Hidden | undefined {
  const word = plainWords(status ?? "");
  return firstReason(
    /^(?:draft|archived|inactive|hidden|discontinued)$/.test(word) ? `is marked “${word}”` : undefined,
    published ? !readFlag(published) && "is not published" : undefined,
    word === "active" ? false : undefined,
  );
}

function itemOf(line: CatalogLine, reading: Reading): Item | undefined {
  const { report } = reading;
  if (line.baseline) report.leaveUnused(BASELINE_HEADING);
  const name = readText(line.name);
  const sku = line.sku ?? line.id;
  if (!name && !sku) return void report.skip(line, line.price ?? "", "has no name and no SKU");
  const variant = readVariant({ ...line, sku }, reading, hiddenOf(line));
  variant.generatedSku = name && generateSku([name]);
  variant.stock = readStock(line.stock || line.inStock);
  return {
    sheet: line.sheet,
    row: line.row,
    name,
    description: readDescription(line.description || line.shortDescription || undefined),
    category: readCategory(line.category || line.type || line.taxonomy),
    pictures: readPictureList(line, [line.images, line.moreImages].filter(Boolean).join(", "), report),
    variants: [variant],
  };
}

/** A sheet with one product in each row, or a Merchant feed. An empty cell changes nothing. */
export function readPlain(lines: CatalogLine[], reading: Reading): Item[] {
  return lines.flatMap((line) => reading.report.attempt(line, () => itemOf(line, reading)) ?? []);
}
