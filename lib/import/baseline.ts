import { crc32 } from "node:zlib";
import { Unreadable } from "@/lib/spreadsheets/report";
import { CATALOG_KEY, packBaseline, unpackBaseline } from "@/lib/spreadsheets/three-way";
import { descriptionHtml } from "./description";
import type { ExportedProduct, ExportedVariant } from "./export-query";
import { oneLine, slugOfHandle } from "./names";

// What a row of a catalogue said when it was exported. Exported files hold these fields in this order.
const ROW = ["place", "image", "alt"] as const;
const PRODUCT = ["handle", "name", "description", "category", "optionNames", "hidden", "gallery", "pictures"] as const;
const VARIANT = ["id", "createdAt", "position", "sku", "options", "price", "salePrice", "stock", "picture"] as const;
const FIELDS = [...ROW, ...PRODUCT, ...VARIANT];

type Fields<Names extends readonly string[]> = Record<Names[number], number>;
export type ProductBaseline = Fields<typeof PRODUCT>;
export type VariantBaseline = Fields<typeof VARIANT>;

/** Texts are kept as checksums, and whatever a row lacks as zero: one with only a picture has the id 0. */
export type Baseline = Fields<typeof FIELDS>;

export const UNCOUNTED = -1;

/** A spreadsheet may change a text's spacing, which is no edit. */
export function checksum(...texts: string[]): number {
  return crc32(texts.map(oneLine).join("\n").trimEnd());
}

/** The shop's own pictures are the same on any host. */
export function urlChecksum(url: string | null | undefined): number {
  return checksum(url?.replace(/^https?:\/\/[^/]+(?=\/img\/[^/]+$)/, "") ?? "");
}

export function galleryChecksum(pictures: { url: string; alt?: string | null }[]): number {
  return checksum(...pictures.map(({ url, alt }) => `${urlChecksum(url)} ${alt ?? ""}`));
}

export function productBaseline(product: ExportedProduct): ProductBaseline {
  return {
    handle: checksum(slugOfHandle(oneLine(product.handle))),
    name: checksum(product.name),
    description: checksum(descriptionHtml(product.description)),
    category: checksum(product.category),
    optionNames: checksum(...product.optionNames),
    hidden: Number(product.archived),
    gallery: galleryChecksum(product.pictures),
    pictures: product.pictures.length,
  };
}

export function variantBaseline(variant: ExportedVariant): VariantBaseline {
  const { id, position, price, listPrice } = variant;
  return {
    id,
    createdAt: checksum(String(variant.createdAt)),
    position,
    sku: checksum(variant.sku),
    options: checksum(...variant.options),
    price: listPrice,
    salePrice: price < listPrice ? price : 0,
    stock: variant.stock ?? UNCOUNTED,
    picture: urlChecksum(variant.picture),
  };
}

export function writeBaseline(baseline: Partial<Baseline>): string {
  const values = FIELDS.map((field) => baseline[field] ?? 0);
  return packBaseline(CATALOG_KEY, baseline.id ? values : values.slice(0, ROW.length));
}

export function readBaseline(cell: string): Baseline {
  const values = unpackBaseline(CATALOG_KEY, cell);
  if (!values) throw new Unreadable(cell, "is an “As exported” cell that was edited; put it back, or empty it");
  return Object.fromEntries(FIELDS.map((field, index) => [field, values[index] ?? 0])) as Baseline;
}
