import { nameKey } from "../names";
import type { Item } from "../types";
import { type Reading, readCategory, readDescription, readPictureList } from "./cells";
import type { CatalogLine } from "./columns";
import { hiddenOf, idOf, isVariation, readName, roundPrices, variantOf } from "./woocommerce-cells";
import { addVariations } from "./woocommerce-variations";

const TYPES = /^\s*(?:simple|variable|variation|grouped|external)(?:, ?(?:downloadable|virtual))*\s*$/;

export function isWooCommerce(line: CatalogLine): boolean {
  return (line.visibility ?? line.attributeName1) !== undefined || TYPES.test(line.type ?? "");
}

function descriptionOf({ shortDescription: short, description: long }: CatalogLine): string | undefined {
  if (long === undefined && !short) return undefined;
  const parts = short && !long?.includes(short) ? [short, long] : [long];
  // It writes a line break as the two characters `\n`, and those two as `\\n`.
  const texts = parts.flatMap((part) => part?.replace(/(\\?)\\n/g, (_, escaped) => (escaped ? "\\n" : "\n")) || []);
  return readDescription(texts.join(/<\/?(?:p|div|br)\b/i.test(texts.join()) ? "<br><br>" : "\n\n"));
}

function itemOf(line: CatalogLine, variations: CatalogLine[] | undefined, reading: Reading): Item | undefined {
  const unsold = /\b(?:grouped|external)\b/i.exec(line.type ?? "")?.[0].toLowerCase();
  if (unsold) {
    const reason =
      unsold === "grouped"
        ? "is a grouped product, whose parts are imported by themselves"
        : "is an external product, which is sold elsewhere";
    return void reading.report.skip(line, line.name || line.sku || "", reason);
  }
  const item: Item = {
    sheet: line.sheet,
    row: line.row,
    name: readName(line.name),
    description: descriptionOf(line),
    category: readName(readCategory(line.category?.split(/(?<!\\),/)[0])),
    hidden: hiddenOf(line),
    pictures: readPictureList(line, line.images, reading.report),
    variants: [],
  };
  if (variations || /\bvariable\b/i.test(line.type ?? "")) return addVariations(item, line, variations ?? [], reading);
  return { ...item, variants: [variantOf(line, reading)] };
}

/** A variation names its parent by SKU or as `id:42`, and may come before it. One whose parent is missing can still update a variant. */
export function readWooCommerce(lines: CatalogLine[], reading: Reading): Item[] {
  roundPrices(lines, reading.report);
  const parents = new Map<string, CatalogLine>();
  for (const line of lines.filter((line) => !isVariation(line))) {
    for (const key of [line.sku, line.id && `id:${idOf(line)}`]) if (key) parents.set(nameKey(key), line);
  }
  const parentOf = (line: CatalogLine): CatalogLine | undefined => parents.get(nameKey(line.parent ?? ""));
  const variations = new Map<CatalogLine | undefined, CatalogLine[]>();
  for (const line of lines.filter(isVariation)) {
    if (!variations.get(parentOf(line))?.push(line)) variations.set(parentOf(line), [line]);
  }
  return lines.flatMap(
    (line) =>
      reading.report.attempt(line, () => {
        if (!isVariation(line)) return itemOf(line, variations.get(line), reading);
        return parentOf(line)
          ? undefined
          : { sheet: line.sheet, row: line.row, pictures: [], variants: [variantOf(line, reading)] };
      }) ?? [],
  );
}
