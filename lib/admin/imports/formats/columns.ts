import { PRICE_FILE, PRICE_HEADINGS, Vocabulary } from "../../price-files/columns";
import { MAX_CATALOG_BYTES, MAX_CATALOG_ROWS } from "../../price-files/limits";
import type { Line } from "../../price-files/lines";
import type { Layout } from "../../price-files/sheet";

/** Shopify's older and newer headings, WooCommerce's, a Merchant feed's, and those that people type. */
const HEADINGS = {
  ...PRICE_HEADINGS,
  baseline: [],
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

/** Shopify has three options. WooCommerce numbers all of a product's attributes, and any of them can be an option. */
export const OPTION_NUMBERS = [1, 2, 3] as const;
export const ATTRIBUTE_NUMBERS: number[] = Array.from({ length: 50 }, (_, index) => index + 1);

type Numbered = `${"option" | "attribute"}${"Name" | "Value"}${number}`;
type Role = keyof typeof HEADINGS | Numbered;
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

const CATALOG = new Vocabulary<Role>({ ...HEADINGS, ...NUMBERED });
const KEYS = ["name", "handle", "sku", "id"] as const;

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
  readHeader: (cells) => CATALOG.columnsOf(cells),
};
