import { PRICE_FILE, PRICE_HEADINGS, Vocabulary } from "@/lib/price-jobs/files/columns";
import type { Line } from "@/lib/price-jobs/files/lines";
import { MAX_CATALOG_BYTES, MAX_CATALOG_ROWS, MAX_COLUMNS } from "@/lib/spreadsheets/limits";
import type { Layout } from "@/lib/spreadsheets/sheet";
import { plainWords } from "@/lib/spreadsheets/text";

/** Shopify's older and newer headings, WooCommerce's, a Merchant feed's, and those that people type. */
const HEADINGS = {
  ...PRICE_HEADINGS,
  handle: ["handle, url handle"],
  name: [
    "name, product name, item name, ten, ten san pham, ten sp, ten hang, ten hang hoa",
    "title, product title",
    "product, item, san pham, mat hang",
  ],
  description: ["description, product description, body, body html, mo ta, mo ta san pham"],
  shortDescription: ["short description, mo ta ngan"],
  category: ["category, categories, danh muc, nhom hang", "collection"],
  type: ["type, product type, loai, loai san pham", "custom product type"],
  taxonomy: ["product category", "standardized product type, standard product type"],
  status: ["status"],
  published: ["published, published on online store, da dang"],
  visibility: ["visibility in catalog, visibility in catalogue"],
  giftCard: ["gift card"],
  parent: ["parent, cha"],
  position: ["position"],
  stock: [
    "stock, stock quantity, stock qty, stock level, stock count, inventory, inventory quantity, variant inventory qty, ton kho, so luong ton",
    "quantity, qty, on hand, kho, ton, so luong, sl",
  ],
  inStock: ["in stock, stock status, availability, con hang", "available"],
  tracker: ["inventory tracker, variant inventory tracker"],
  backorders: ["continue selling when out of stock, variant inventory policy, backorders allowed"],
  images: ["image src, product image url, images, image url, image link, hinh anh", "image, picture, photo, anh"],
  moreImages: ["additional image link"],
  imagePosition: ["image position"],
  imageAlt: ["image alt text"],
  variantImage: ["variant image, variant image url"],
};

/** Shopify's older headings, which it still imports, and which most other programs expect. */
export const EXPORT_HEADINGS = [
  "Handle",
  "Title",
  "Body (HTML)",
  "Type",
  "Published",
  "Option1 Name",
  "Option1 Value",
  "Option2 Name",
  "Option2 Value",
  "Option3 Name",
  "Option3 Value",
  "Variant SKU",
  "Variant Inventory Tracker",
  "Variant Inventory Qty",
  "Variant Inventory Policy",
  "Variant Fulfillment Service",
  "Variant Price",
  "Variant Compare At Price",
  "Image Src",
  "Image Position",
  "Image Alt Text",
  "Variant Image",
  "Status",
] as const;

/** Of Shopify's inventory file, by their `plainWords`. */
const INVENTORY_ROLES: Record<string, InventoryRole> = {
  available: "available0",
  "on hand": "onHand",
  "on hand current": "onHand",
  "on hand new": "newOnHand",
  committed: "committed",
  unavailable: "unavailable",
};

/** Shopify has three options. WooCommerce numbers all of a product's attributes, and any of them can be an option. */
export const OPTION_NUMBERS = [1, 2, 3] as const;
export const ATTRIBUTE_NUMBERS: number[] = Array.from({ length: 50 }, (_, index) => index + 1);

type Numbered = `${"option" | "attribute"}${"Name" | "Value"}${number}`;
type InventoryRole = "onHand" | "newOnHand" | "committed" | "unavailable" | `available${number}`;
type Role = keyof typeof HEADINGS | Numbered | InventoryRole;
export type CatalogLine = Line<Role>;

const NUMBERED: Record<Numbered, string[]> = Object.fromEntries([
  ...OPTION_NUMBERS.flatMap((n) => [
    [`optionName${n}`, [`option${n} name`]],
    [`optionValue${n}`, [`option${n} value`]],
  ]),
  ...ATTRIBUTE_NUMBERS.flatMap((n) => [
    [`attributeName${n}`, [`attribute ${n} name, ten thuoc tinh ${n}`]],
    [`attributeValue${n}`, [`attribute ${n} value, attribute ${n} values, gia tri thuoc tinh ${n}`]],
  ]),
]);

const CATALOG = new Vocabulary<keyof typeof HEADINGS | Numbered>({ ...HEADINGS, ...NUMBERED });
const KEYS = ["name", "handle", "sku", "id"] as const;

type Columns = Partial<Record<Role, number>>;

/** Shopify's inventory file has a row for each location, or else a column for each after “COO”. */
function inventoryColumns(cells: readonly string[]): Columns | undefined {
  const words = cells.map((cell) => plainWords(cell).replace(/ not editable$/, ""));
  const roles = CATALOG.rolesIn(cells);
  const coo = words.indexOf("coo");
  if (!roles.has("handle") || roles.has("price") || (coo < 0 && !words.includes("location"))) return undefined;
  let counts = words.flatMap((word, at) => (Object.hasOwn(INVENTORY_ROLES, word) ? [[INVENTORY_ROLES[word], at]] : []));
  if (counts.length === 0 && coo >= 0) counts = words.slice(coo + 1).map((_, n) => [`available${n}`, coo + 1 + n]);
  if (counts.length === 0) return undefined;
  const keys = cells.map((cell) => (/^(?:handle|sku|optionValue)/.test(CATALOG.find(cell)?.role ?? "") ? cell : ""));
  return { ...CATALOG.columnsOf(keys), ...Object.fromEntries(counts) };
}

function readHeader(cells: readonly string[]): Columns {
  // An export without its baselines is still the shop's own, and reads as one whose every row was added.
  const isExport = EXPORT_HEADINGS.every((heading, at) => cells[at] === heading);
  return inventoryColumns(cells) ?? { ...(isExport && { baseline: MAX_COLUMNS }), ...CATALOG.columnsOf(cells) };
}

export const CATALOG_FILE: Layout<Role> = {
  maxBytes: MAX_CATALOG_BYTES,
  maxRows: MAX_CATALOG_ROWS,
  needs: "a column that names each product (Name, Title, Handle, SKU) and another about it (Price, Stock)",
  feedAttributes: [
    ...PRICE_FILE.feedAttributes,
    "title",
    "description",
    "image_link",
    "additional_image_link",
    "availability",
    "product_type",
  ],
  isHeader(cells) {
    const roles = CATALOG.rolesIn(cells);
    return roles.size > 1 && KEYS.some((key) => roles.has(key));
  },
  readHeader,
};
