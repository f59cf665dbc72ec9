import { toDecimal } from "@/lib/pricing/money";
import { readAmount } from "@/lib/spreadsheets/amount";
import type { Report } from "@/lib/spreadsheets/report";
import { type Baseline, checksum, readBaseline, UNCOUNTED, urlChecksum } from "../baseline";
import type { Item } from "../types";
import type { CatalogLine } from "./columns";

// What sets the shop's own export apart from Shopify's: each row says what it held, so its edited cells are known.

export type ExportLine = CatalogLine & { exported?: Baseline };

/** Cells that only a product's first row gives. */
const SHARED = ["name", "description", "type", "optionName1", "optionName2", "optionName3"] as const;

/** Adds a row's baseline. Deleting one of the two price columns must not change what the other means. */
export function withBaseline(line: CatalogLine): ExportLine {
  if (!line.baseline) return line;
  const exported = readBaseline(line.baseline);
  if (!exported.salePrice) return { ...line, exported };
  const price = line.price ?? toDecimal(exported.salePrice);
  return { ...line, exported, price, compareAt: line.compareAt ?? toDecimal(exported.price) };
}

/** Lists the edits of a row that cannot be applied. */
export function listLostEdits(line: ExportLine, first: CatalogLine, report: Report): void {
  const { exported, compareAt, price } = line;
  for (const cell of SHARED.flatMap((role) => (line[role] !== first[role] && line[role]) || [])) {
    report.skip(line, cell, "is not used: a product's title, description, type and option names go in its first row");
  }
  if (!exported?.id) return;
  const emptied = {
    title: exported.place === 1 && line.name === "" && !first.name && exported.name,
    type: exported.place === 1 && line.type === "" && exported.category,
    handle: line.handle === "",
    SKU: line.sku === "" && exported.sku,
    price: price === "",
    count: line.stock === "" && line.tracker !== "" && exported.stock !== UNCOUNTED,
  };
  for (const [what, isEmptied] of Object.entries(emptied)) {
    if (!isEmptied) continue;
    const advice = what === "count" ? "; to stop counting, empty its tracker" : "";
    report.skip(line, line.sku || line.handle || "", `keeps its ${what}, which cannot be empty${advice}`);
  }
  if (!exported.salePrice && compareAt && price && readAmount(compareAt) <= readAmount(price)) {
    report.skip(line, compareAt, "is a compare-at price that is not above the price, so no sale is made");
  }
}

/** A gallery is spread over rows, and a row that was deleted is no edit. */
export function picturesAsExported(lines: ExportLine[], pictures: Item["pictures"]): Item["exportedPictures"] {
  const usable = new Set(pictures.map(({ url }) => urlChecksum(url)));
  const rows = lines.filter(({ images }) => images === "" || (images && usable.has(urlChecksum(images.trim()))));
  const isEdited = ({ images, imageAlt, imagePosition, exported }: ExportLine): boolean => {
    if (urlChecksum(images?.trim()) !== (exported?.image ?? 0)) return true;
    const isMoved = Boolean(imagePosition) && Number(imagePosition) !== exported?.place;
    return Boolean(images) && (isMoved || (imageAlt !== undefined && checksum(imageAlt) !== exported?.alt));
  };
  if (lines.every(({ images }) => images === undefined)) return undefined;
  return { urls: new Set(rows.flatMap(({ exported }) => exported?.image || [])), isEdited: rows.some(isEdited) };
}
