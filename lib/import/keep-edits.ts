import type { Queryable } from "@/db/client";
import { OPEN_END } from "@/lib/pricing/moments";
import { formatMoney } from "@/lib/pricing/money";
import { type Place, Report } from "@/lib/spreadsheets/report";
import { compareThreeWay } from "@/lib/spreadsheets/three-way";
import { checksum, galleryChecksum, productBaseline, UNCOUNTED, urlChecksum } from "./baseline";
import { descriptionHtml, descriptionText } from "./description";
import { type Source, withSources } from "./exported-rows";
import { oneLine } from "./names";
import { isInOrder } from "./plan-options";
import { stockAfter } from "./stock";
import type { Item, Variant } from "./types";

interface Notes {
  report: Report;
  /** Edits of values that have also changed in the shop. */
  clashes: Report;
  /** Unedited values that the shop no longer has. */
  stale: Report;
}

type Show = (value: number) => string;
/** Says whether a file's value is an edit to apply, and notes it if the shop's has changed since the export. */
type IsEdit = (what: string, exported: number, inFile: number | undefined, present: number, show?: Show) => boolean;

const showPrice: Show = (price) => (price ? formatMoney(price, "en") : "none");
const showStock: Show = (stock) => (stock === UNCOUNTED ? "not counted" : String(stock));
const showStatus: Show = (hidden) => (hidden ? "archived" : "active");
const checksumOf = (texts: string | string[] | undefined): number | undefined =>
  texts === undefined ? undefined : checksum(...[texts].flat());

function comparer(place: Place, label: string, { clashes, stale }: Notes): IsEdit {
  return (what, exported, inFile, present, show) => {
    if (inFile === undefined) return false;
    const verdict = compareThreeWay(exported, inFile, present);
    if (verdict === "stale" || verdict === "clash") {
      const values = show ? `, from ${show(exported)} to ${show(present)}` : "";
      const change = `has had its ${what} changed since the export${values}`;
      if (verdict === "stale") stale.skip(place, label, change);
      else clashes.skip(place, label, `${change}; the file ${show ? `says ${show(inFile)}` : "changes it too"}`);
    }
    return verdict === "edit" || verdict === "clash";
  };
}

function editedSale(row: Variant, { exported, present, variant }: Source, isEdit: IsEdit, report: Report) {
  const { sale } = row;
  const isDated = sale && (sale.startsAt !== null || +sale.endsAt !== +OPEN_END);
  if (sale === undefined || isDated) return sale;
  // An export shows no dates, so the sale would start again with no end.
  if (sale && exported.salePrice && !present.salePrice && sale.price !== exported.salePrice) {
    return void report.skip(row, variant.sku, "has had its sale ended since the export; it is not started again");
  }
  return isEdit("sale price", exported.salePrice, sale?.price ?? 0, present.salePrice, showPrice) ? sale : undefined;
}

function editedVariant(row: Variant, source: Source, notes: Notes): Variant {
  const { exported, present, variant } = source;
  const isEdit = comparer(row, variant.sku, notes);
  const saysNoCount = row.stock === "counted" && exported.stock !== UNCOUNTED;
  const stock = saysNoCount ? undefined : stockAfter(row.stock, variant.stock);
  const picture = row.picture === undefined ? undefined : urlChecksum(row.picture);
  return {
    ...row,
    presentSku: variant.sku,
    sku: isEdit("SKU", exported.sku, checksumOf(row.sku), present.sku) ? row.sku : variant.sku,
    options: isEdit("options", exported.options, checksumOf(row.options), present.options) ? row.options : undefined,
    price: isEdit("price", exported.price, row.price, present.price, showPrice) ? row.price : undefined,
    sale: editedSale(row, source, isEdit, notes.report),
    replacedSalePrice: present.salePrice,
    stock: isEdit("stock", exported.stock, stock === null ? UNCOUNTED : stock, present.stock, showStock)
      ? row.stock
      : undefined,
    picture: isEdit("picture", exported.picture, picture, present.picture) ? row.picture : undefined,
  };
}

/** The gallery that an edit asks for. Pictures that have no row in the file keep their places. */
function editedPictures(item: Item, { exported, product }: Source, isEdit: IsEdit, report: Report) {
  if (!item.exportedPictures) return undefined;
  const { urls, isEdited } = item.exportedPictures;
  const listed = new Set([...urls, ...item.pictures.map(({ url }) => urlChecksum(url))]);
  const pictures = [...item.pictures];
  for (const [index, picture] of product.pictures.entries()) {
    if (product.hasGroup && !listed.has(urlChecksum(picture.url))) pictures.splice(index, 0, picture);
  }
  if (urls.size < exported.pictures && pictures.length > item.pictures.length) {
    report.skip(item, product.name, "keeps the pictures that the file lacks; to remove one, empty its Image Src");
  }
  const inFile = isEdited ? galleryChecksum(pictures) : exported.gallery;
  return isEdit("pictures", exported.gallery, inFile, galleryChecksum(product.pictures)) ? pictures : undefined;
}

/** An edited description is compared as the shop would keep it, so that a second import finds it applied. */
function descriptionChecksum(cell: string | undefined, exported: number): number | undefined {
  const sum = checksumOf(cell);
  return cell === undefined || sum === exported ? sum : checksum(descriptionHtml(descriptionText(cell)));
}

const givesNone = (...values: unknown[]): boolean => values.every((value) => value === undefined);

function isUnedited({ sku, presentSku, options, price, sale, stock, picture, hidden }: Variant): boolean {
  return presentSku !== undefined && sku === presentSku && givesNone(options, price, sale, stock, picture, hidden);
}

/** An item with only its edits. Variants that have since left its product follow as items of their own. */
function editsOf(item: Item, sources: Map<Variant, Source>, notes: Notes): Item[] {
  const handle = checksumOf(item.handle);
  const all = [...sources.values()];
  const unmoved = all.filter(({ exported }) => (handle ?? exported.handle) === exported.handle);
  const lead = unmoved.find(({ product }) => product.handle === item.handle) ?? unmoved[0] ?? all[0];
  if (!lead) return [item];
  const { exported, product } = lead;
  const present = productBaseline(product);
  const isEdit = comparer(item, product.name, notes);
  const isEditOf = (field: keyof typeof present, what: string, inFile: number | undefined, show?: Show): boolean =>
    isEdit(what, exported[field], inFile, present[field], show);

  const pictures = editedPictures(item, lead, isEdit, notes.report);
  const status = item.hidden === undefined ? undefined : Number(item.hidden !== false);
  const hidden = isEditOf("hidden", "status", status, showStatus) ? item.hidden : undefined;
  const strays = new Set(unmoved.filter((source) => source.product !== product));
  const variants: Variant[] = [];
  const apart: Item[] = [];
  for (const row of item.variants) {
    const source = sources.get(row);
    const variant = source ? editedVariant(row, source, notes) : { ...row };
    // A row without a status of its own follows its product.
    if (row.hidden === item.hidden) {
      variant.hidden = source ? hidden : (hidden ?? (product.archived && "belongs to an archived product"));
    }
    if (pictures && source === lead && !product.hasGroup) variant.picture ??= pictures[0]?.url ?? null;
    if (source && strays.has(source)) apart.push({ sheet: row.sheet, row: row.row, pictures: [], variants: [variant] });
    else variants.push(variant);
  }

  // Sorting a sheet must not shuffle the sizes that shoppers see.
  const keepsOrder = !isInOrder(unmoved.map(({ present }) => present));
  if (keepsOrder && !isInOrder(unmoved.map(({ exported }) => exported))) {
    notes.report.skip(item, product.name, "keeps the order of its variants, which only the product editor changes");
  }
  const description = descriptionChecksum(item.description, exported.description);
  const edits: Item = {
    ...item,
    handle: isEditOf("handle", "address", handle) ? item.handle : product.handle,
    name: isEditOf("name", "name", checksumOf(item.name)) ? item.name : undefined,
    description: isEditOf("description", "description", description) ? item.description : undefined,
    category: isEditOf("category", "category", checksumOf(item.category)) ? item.category : undefined,
    optionNames: isEditOf("optionNames", "option names", checksumOf(item.optionNames))
      ? item.optionNames
      : product.optionNames.map(oneLine),
    hidden,
    pictures: pictures ?? [],
    clearsPictures: pictures?.length === 0,
    variants,
    keepsOrder,
    isEdit: true,
  };
  edits.isUnedited =
    all.every((source) => source.product === product) &&
    variants.every(isUnedited) &&
    givesNone(edits.name, edits.description, edits.category, hidden, pictures) &&
    edits.handle === product.handle &&
    checksumOf(edits.optionNames) === present.optionNames;
  return [edits, ...apart];
}

/** Cuts the rows of this shop's own export down to what was edited in them. Any other row stays whole. */
export async function keepEdits(sql: Queryable, items: Item[], report: Report) {
  const notes = { report, clashes: new Report(), stale: new Report() };
  const edits: Item[] = [];
  for await (const [item, sources] of withSources(sql, items, report)) edits.push(...editsOf(item, sources, notes));
  return { items: edits, clashes: notes.clashes.skipped, stale: notes.stale.skipped };
}
