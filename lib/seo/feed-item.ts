import { hash } from "node:crypto";
import { canonicalParam, fullName } from "@/lib/catalog/variants";
import type { Locale } from "@/lib/platform/i18n/locale";
import { currency } from "@/lib/pricing/currency";
import { toDecimal } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { isPlaceholder } from "./placeholder";
import { variantAttributes } from "./variant-attributes";
import { element } from "./xml";

export interface FeedItem extends Record<"sku" | "name" | "nameEn" | "description" | "category" | "picture", string> {
  id: number;
  groupId: number | null;
  slug: string | null;
  optionNames: string[];
  options: string[];
  morePictures: string[];
  inStock: boolean;
  listPrice: number;
  price: number;
  readAt: Date;
  saleEndsAt: Date | null;
}

/** Merchant Center's limits, in characters. */
const LONGEST = { id: 50, title: 150, description: 5000 };

export function feedItem(item: FeedItem, publicUrl: string, locale: Locale): string {
  const options = item.optionNames.map((name, at) => ({ name, value: item.options[at] ?? "" }));
  const { known, others } = variantAttributes(options);
  const attributes = {
    id: feedId(item.sku),
    title: cut(
      fullName(
        item.name,
        item.nameEn,
        options.map(({ value }) => value),
      ),
      LONGEST.title,
    ),
    description: cut(item.description || item.name, LONGEST.description),
    // Merchant Center compares the feed with the price in the landing page's HTML, which the cached page lacks.
    link: publicUrl + pathTo("liveProduct", locale, item.id),
    canonical_link: publicUrl + pathTo("product", locale, canonicalParam(item)),
    ...(!isPlaceholder(item.picture) && { image_link: publicUrl + item.picture }),
    product_type: item.category,
    ...(options.length > 0 && { item_group_id: String(item.groupId), ...known }),
    condition: "new",
    // Market goods have no barcode or part number.
    identifier_exists: "no",
    availability: item.inStock ? "in_stock" : "out_of_stock",
    price: feedPrice(item.listPrice),
    ...(item.price < item.listPrice && { sale_price: feedPrice(item.price) }),
    // With this, a listing drops the sale price on time even if the feed is not fetched again.
    ...(item.saleEndsAt && { sale_price_effective_date: `${toSecond(item.readAt)}/${toSecond(item.saleEndsAt)}` }),
  };
  const elements = [
    ...Object.entries(attributes).map(([name, value]) => element(`g:${name}`, value)),
    ...item.morePictures.map((picture) => element("g:additional_image_link", publicUrl + picture)),
    ...others.map(
      ({ name, value }) =>
        `<g:product_detail>${element("g:attribute_name", name)}${element("g:attribute_value", value)}</g:product_detail>`,
    ),
  ];
  return `<item>${elements.join("")}</item>\n`;
}

function feedPrice(amount: number): string {
  return `${toDecimal(amount)} ${currency().code}`;
}

/** An id must be unique and must never change, so a SKU that is too long ends in a hash of the whole of it. */
function feedId(sku: string): string {
  if ([...sku].length <= LONGEST.id) return sku;
  const suffix = `-${hash("sha256", sku).slice(0, 12)}`;
  return cut(sku, LONGEST.id - suffix.length) + suffix;
}

function cut(text: string, length: number): string {
  return text.length <= length ? text : [...text].slice(0, length).join("");
}

function toSecond(moment: Date): string {
  return moment.toISOString().replace(/\.\d+/, "");
}
