import { type Report, Unreadable } from "@/lib/spreadsheets/report";
import { isCatalogBaseline } from "@/lib/spreadsheets/three-way";
import { UNCOUNTED } from "../baseline";
import { generateSku, nameKey, oneLine, slugOfHandle } from "../names";
import type { Hidden, Item, Variant } from "../types";
import {
  firstReason,
  type Reading,
  readCategory,
  readDescription,
  readFlag,
  readPictureUrl,
  readStock,
  readText,
  readVariant,
} from "./cells";
import { type CatalogLine, OPTION_NUMBERS } from "./columns";
import { type ExportLine, listLostEdits, picturesAsExported, withBaseline } from "./own-export";

const STATUSES: Record<string, Hidden> = {
  active: false,
  draft: "is a draft",
  archived: "is archived in the file",
  unlisted: "is unlisted",
};

export const NOT_PUBLISHED = "is active but not published";

export function isShopify(line: CatalogLine): boolean {
  return (line.handle ?? line.optionValue1) !== undefined || isCatalogBaseline(line.baseline);
}

function hiddenOf({ status, published, exported }: ExportLine): Hidden | undefined {
  const word = status?.trim().toLowerCase();
  if (word && !Object.hasOwn(STATUSES, word))
    throw new Unreadable(word, "is no status; write active, draft or archived");
  const byStatus = word ? STATUSES[word] : undefined;
  const unpublished = byStatus === false ? NOT_PUBLISHED : "is not published";
  const reasons = [byStatus, published ? !readFlag(published) && unpublished : undefined];
  // An export hides a product in both columns, and an edit of either shows it.
  return exported?.hidden && reasons.includes(false) ? false : firstReason(...reasons);
}

/** A product without options has the one option “Title”, whose value is “Default Title”. */
export function optionsOf(line: CatalogLine): string[] | undefined {
  if (line.optionValue1 === undefined) return undefined;
  const values = OPTION_NUMBERS.map((n) => readText(line[`optionValue${n}`]) ?? "");
  while (values.at(-1) === "") values.pop();
  return values.length === 1 && values[0]?.toLowerCase() === "default title" ? [] : values;
}

function optionNamesOf(first: CatalogLine, variants: Variant[]): string[] | undefined {
  const [variant, second] = variants;
  const names = OPTION_NUMBERS.flatMap((n) => readText(first[`optionName${n}`]) ?? []);
  // Older exports give such a product its own title as the value.
  if (variant && !second && names.join() === "Title" && variant.options?.join() === readText(first.name))
    variant.options = [];
  // The shop's own archived variants may have no values for their product's options.
  if (first.baseline && !first.optionValue1 && names.length > 0 && names.join() !== "Title") return names;
  if (variants.length > 0 && variants.every(({ options }) => options?.length === 0))
    return names.length > 0 ? [] : undefined;
  return names.length > 0 && variant?.options ? names : undefined;
}

/** Stock is not counted without a tracker, nor where the shop goes on selling at zero. */
function stockOf(line: ExportLine, report: Report): Variant["stock"] {
  const count = readStock(line.stock, { mayBeOversold: true });
  const isOwn = line.baseline !== undefined;
  const exported = line.exported?.stock ?? UNCOUNTED;
  // The shop's own export has no count where it does not count, so there somebody has typed it.
  const isTracked = line.tracker !== "" || (isOwn && exported === UNCOUNTED && count !== undefined);
  if (isTracked && !readFlag(line.backorders)) return count === undefined && line.tracker ? "counted" : count;
  const isLost = typeof count === "number" && (isOwn ? count !== exported : count > 0 && !isTracked);
  const cause = isTracked ? "goes on selling at zero" : "has no inventory tracker";
  if (isLost) report.skip(line, line.sku || line.handle || "", `${cause}, so its count of ${count} is not used`);
  return null;
}

/** Only the first row of a product has its title, description and option names. Later ones add a variant, a picture or both. */
function itemOf(lines: ExportLine[], reading: Reading): Item | undefined {
  const { report } = reading;
  const first = lines.find((line) => line.name) ?? lines.find((line) => line.optionName1) ?? (lines[0] as ExportLine);
  const name = readText(first.name);
  const handle = readText(first.handle);
  if (readFlag(first.giftCard))
    return void report.skip(first, name ?? "", "is a gift card, which the shop cannot sell");
  const hidden = hiddenOf(first);
  const variants: Variant[] = [];
  const pictures = new Map<string, { url: string; alt?: string; position: number }>();
  for (const line of lines) {
    report.attempt(line, () => {
      const url = readPictureUrl(line, line.images, report);
      const position = Number(line.imagePosition) || pictures.size + 1;
      if (url && !pictures.has(url)) pictures.set(url, { url, position, alt: line.imageAlt && oneLine(line.imageAlt) });
      const isOwn = line.baseline !== undefined;
      if (isOwn) listLostEdits(line, first, report);
      if (!(line.optionValue1 || line.sku || line.price || line.stock)) return;
      const variant = readVariant(line, reading, (isOwn ? hiddenOf(line) : undefined) ?? hidden);
      variant.exported = line.exported?.id ? line.exported : undefined;
      variant.options = optionsOf(line);
      variant.stock = stockOf(line, report);
      const isCleared = line.variantImage === "" && line.exported?.picture;
      variant.picture = isCleared ? null : readPictureUrl(line, line.variantImage, report);
      variants.push(variant);
    });
  }
  const optionNames = optionNamesOf(first, variants);
  for (const variant of variants) {
    if (!optionNames && variant.options?.length === 0) variant.options = undefined;
    if (!variant.sku) variant.generatedSku = generateSku([handle ?? name ?? "", ...(variant.options ?? [])]);
  }
  const gallery = [...pictures.values()].sort((a, b) => a.position - b.position).map(({ url, alt }) => ({ url, alt }));
  return {
    sheet: first.sheet,
    row: first.row,
    handle: handle && slugOfHandle(handle),
    name,
    description: readDescription(name ? first.description : first.description || undefined),
    category: readText(first.category || first.type) ?? readCategory(first.taxonomy),
    optionNames,
    hidden,
    pictures: gallery,
    exportedPictures: first.baseline === undefined ? undefined : picturesAsExported(lines, gallery),
    variants,
  };
}

/** A product's rows share a handle, wherever they stand. Without handles, they share a title or follow the row that has it. */
export function readShopify(lines: CatalogLine[], reading: Reading): Item[] {
  const products = new Map<string, ExportLine[]>();
  let key = "";
  for (const row of lines) {
    const line = reading.report.attempt(row, () => withBaseline(row));
    if (!line) continue;
    if (line.handle) key = slugOfHandle(oneLine(line.handle));
    else if (line.exported?.id) key = ` #${line.exported.handle}`;
    else if (line.name) key = ` ${nameKey(line.name)}`;
    else if (line.handle === "" && !key.startsWith(" ")) {
      reading.report.skip(line, line.sku || line.price || "", "has no handle and no title");
      continue;
    }
    if (!products.get(key)?.push(line)) products.set(key, [line]);
  }
  return [...products.values()].flatMap(
    (rows) => reading.report.attempt(rows[0] as CatalogLine, () => itemOf(rows, reading)) ?? [],
  );
}
