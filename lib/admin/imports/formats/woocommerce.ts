import { excerpt } from "../../price-files/report";
import { generateSku, nameKey } from "../names";
import type { Hidden, Item, Variant } from "../types";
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
import { ATTRIBUTE_NUMBERS, type CatalogLine } from "./columns";

const TYPES = /^\s*(?:simple|variable|variation|grouped|external)(?:, ?(?:downloadable|virtual))*\s*$/;
const UNPUBLISHED: Record<string, string> = { "0": "is private", "-1": "is a draft", "2": "is awaiting review" };

/** The option value of a variation that leaves an attribute blank. */
const ANY = "Any";

export function isWooCommerce(line: CatalogLine): boolean {
  return (line.visibility ?? line.attributeName1) !== undefined || TYPES.test(line.type ?? "");
}

function hiddenOf({ published, visibility }: CatalogLine): Hidden | undefined {
  return firstReason(
    published
      ? (UNPUBLISHED[Number(published.replace("'", ""))] ?? (!readFlag(published) && "is not published"))
      : undefined,
    visibility?.trim().toLowerCase() === "hidden" ? "is hidden" : undefined,
  );
}

function stockOf(line: CatalogLine, { report }: Reading): Variant["stock"] {
  if (readFlag(line.backorders)) return null;
  const isShared = line.stock?.trim() === "parent";
  const count = isShared ? undefined : readStock(line.stock, { mayBeOversold: true });
  if (count !== undefined) return count;
  const inStock = readFlag(line.inStock);
  if (inStock === false) return 0;
  if (isShared) report.skip(line, line.sku || line.name || "", "shares its parent's stock, so its own is not counted");
  return inStock ? (line.stock === undefined ? "some" : null) : undefined;
}

/** WooCommerce writes a comma inside one value of a list as `\,`. */
function firstOfList(cell: string | undefined): string | undefined {
  return cell?.split(/(?<!\\),/)[0]?.replaceAll("\\,", ",");
}

function descriptionOf({ shortDescription: short, description: long }: CatalogLine): string | undefined {
  if (long === undefined && !short) return undefined;
  const parts = short && !long?.includes(short) ? [short, long] : [long];
  // It writes a line break as the two characters `\n`, and those two as `\\n`.
  const texts = parts.flatMap((part) => part?.replace(/(\\?)\\n/g, (_, escaped) => (escaped ? "\\n" : "\n")) || []);
  return readDescription(texts.join(/<\/?(?:p|div|br)\b/i.test(texts.join()) ? "<br><br>" : "\n\n"));
}

function attributesOf(line: CatalogLine): Map<string, { name: string; value?: string }> {
  const attributes = ATTRIBUTE_NUMBERS.flatMap((n) => {
    const name = readText(line[`attributeName${n}`]);
    return name ? [[nameKey(name), { name, value: readText(firstOfList(line[`attributeValue${n}`])) }] as const] : [];
  });
  return new Map(attributes);
}

/** A tool that takes the column for decimals saves 42 as 42.0. */
const idOf = (line: CatalogLine): string | undefined => readText(line.id)?.replace(/\.0+$/, "");

function variantOf(line: CatalogLine, reading: Reading, parent?: Item): Variant {
  const variant = readVariant(line, reading, firstReason(parent?.hidden, hiddenOf(line)));
  const id = idOf(line);
  variant.stock = stockOf(line, reading);
  variant.generatedSku = id ? `WC-${id}` : generateSku([line.name ?? ""]);
  return variant;
}

/** The options are the attributes that some variation sets. A variation stays one variant, since it has one SKU and one stock. */
function addVariations(item: Item, parent: CatalogLine, lines: CatalogLine[], reading: Reading): Item | undefined {
  const { report } = reading;
  const variations = lines
    .sort((a, b) => (Number(a.position) || 0) - (Number(b.position) || 0))
    .map((line) => ({ line, attributes: attributesOf(line) }));
  const names = new Map(
    [attributesOf(parent), ...variations.map(({ attributes }) => attributes)].flatMap((map) => [...map]),
  );
  const options = [...names].filter(([key, { name }]) => {
    const blank = variations.find(({ attributes }) => attributes.has(key) && !attributes.get(key)?.value);
    if (blank)
      report.skip(
        blank.line,
        item.name ?? "",
        `is sold in any ${excerpt(name)}, which shoppers cannot choose; add a variation for each`,
      );
    return variations.some(({ attributes }) => attributes.get(key)?.value);
  });
  if (options.length > 3) return void report.skip(item, item.name ?? "", "has more than three options");
  // Without attribute columns, a file says nothing of options.
  const hasOptions = parent.attributeName1 !== undefined && lines.length > 0;
  item.optionNames = hasOptions ? options.map(([, { name }]) => name) : undefined;
  item.variants = variations.flatMap(
    ({ line, attributes }) =>
      report.attempt(line, () => {
        const variant = variantOf(line.sku === parent.sku ? { ...line, sku: "" } : line, reading, item);
        variant.options = hasOptions ? options.map(([key]) => attributes.get(key)?.value ?? ANY) : undefined;
        variant.picture = readPictureList(line, line.images, report)[0]?.url;
        if (!line.id) variant.generatedSku = generateSku([parent.sku || (item.name ?? ""), ...(variant.options ?? [])]);
        return variant;
      }) ?? [],
  );
  return item;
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
    name: readText(line.name),
    description: descriptionOf(line),
    category: readCategory(firstOfList(line.category)),
    hidden: hiddenOf(line),
    pictures: readPictureList(line, line.images, reading.report),
    variants: [],
  };
  if (variations || /\bvariable\b/i.test(line.type ?? "")) return addVariations(item, line, variations ?? [], reading);
  return { ...item, variants: [variantOf(line, reading)] };
}

/** A variation names its parent by SKU or as `id:42`, and may come before it. One whose parent is missing can still update a variant. */
export function readWooCommerce(lines: CatalogLine[], reading: Reading): Item[] {
  const isVariation = ({ type, parent }: CatalogLine): boolean =>
    type ? /\bvariation\b/i.test(type) : Boolean(parent);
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
