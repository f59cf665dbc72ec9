import Papa from "papaparse";
import type { Sql } from "@/db/client";
import { toDecimal } from "@/lib/pricing/money";
import { galleryUrls, variantPictureUrl } from "../pictures/urls";
import { guardCell } from "../price-files/text";
import { descriptionHtml } from "./description";

/** Shopify's older headings, which it still imports, and which most other programs expect. */
const HEADINGS = [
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

type Cells = Partial<Record<(typeof HEADINGS)[number], string | number | null>>;

/** Products in one query. It is small, because the thread that serves prices writes their rows. */
const SLICE = 250;

interface ExportedVariant {
  sku: string;
  options: string[];
  stock: number | null;
  price: number;
  listPrice: number;
  picture: string | null;
}

interface ExportedProduct {
  /** The lowest id among its variants. */
  id: number;
  slug: string | null;
  standIn: string;
  name: string;
  description: string;
  category: string;
  archived: boolean;
  optionNames: string[] | null;
  gallery: { url: string; alt: string }[] | null;
  variants: ExportedVariant[];
}

/** The products whose first variant has one of these ids. Shopify cannot archive one variant of several, so such a one is left out. */
function loadProducts(sql: Sql, ids: number[], publicUrl: string): Promise<ExportedProduct[]> {
  return sql`
    SELECT first.id, g.slug, g.option_names, lead.description, lead.archived, c.name AS category,
      CASE WHEN cardinality(g.option_names) > 0 THEN g.name ELSE lead.name END AS name,
      'product-' || first.id || coalesce((SELECT '-' || first.id FROM product_groups WHERE slug = 'product-' || first.id), '') AS stand_in,
      (SELECT json_agg(gallery ORDER BY position) FROM ${galleryUrls(sql, sql`g.id`, publicUrl)} AS gallery WHERE g.id IS NOT NULL) AS gallery,
      (
        SELECT json_agg(json_build_object(
          'sku', p.sku, 'options', p.options, 'stock', p.stock, 'price', offer.price, 'listPrice', p.price,
          'picture', ${variantPictureUrl(sql, publicUrl)}
        ) ORDER BY p.position, p.id)
        FROM products p, price_at(p.id, p.price, now()) AS offer
        WHERE (p.id = first.id OR p.group_id = first.group_id) AND p.archived = lead.archived
      ) AS variants
    FROM (
      SELECT id, group_id FROM products p
      WHERE id = ANY(${ids}) AND (group_id IS NULL OR id = (SELECT min(id + 0) FROM products WHERE group_id = p.group_id))
    ) AS first
    LEFT JOIN LATERAL (SELECT * FROM product_groups WHERE id = first.group_id LIMIT 1) AS g ON true,
    LATERAL (SELECT * FROM products WHERE id = first.id OR group_id = first.group_id ORDER BY archived, position, id LIMIT 1) AS lead
    JOIN categories c ON c.id = lead.category_id
    ORDER BY first.id`;
}

/** A whole number such as a shoe size reads back from a spreadsheet as it was, and needs no apostrophe. */
function text(value: string | undefined | null): string {
  return /^[1-9]\d{0,8}$/.test(value ?? "") ? (value as string) : guardCell(value ?? "");
}

function variantCells({ sku, options, stock, price, listPrice }: ExportedVariant, hasOptions: boolean): Cells {
  return {
    "Option1 Value": hasOptions ? text(options[0]) : "Default Title",
    "Option2 Value": hasOptions ? text(options[1]) : "",
    "Option3 Value": hasOptions ? text(options[2]) : "",
    "Variant SKU": text(sku),
    "Variant Inventory Tracker": stock === null ? "" : "shopify",
    "Variant Inventory Qty": stock,
    "Variant Inventory Policy": "deny",
    "Variant Fulfillment Service": "manual",
    "Variant Price": toDecimal(price),
    "Variant Compare At Price": price < listPrice ? toDecimal(listPrice) : "",
  };
}

function rowsOf(product: ExportedProduct): Cells[] {
  const { slug, variants, archived } = product;
  const names = product.optionNames ?? [];
  // A product without a group has no gallery, and its own picture takes that place.
  const pictures = slug
    ? (product.gallery ?? [])
    : variants.flatMap(({ picture }) => (picture ? { url: picture, alt: "" } : []));
  const head: Cells = {
    Title: text(product.name),
    "Body (HTML)": guardCell(descriptionHtml(product.description)),
    Type: text(product.category),
    Published: archived ? "FALSE" : "TRUE",
    "Option1 Name": text(names[0] ?? "Title"),
    "Option2 Name": text(names[1]),
    "Option3 Name": text(names[2]),
    Status: archived ? "archived" : "active",
  };
  return Array.from({ length: Math.max(variants.length, pictures.length) }, (_, index) => {
    const [variant, picture] = [variants[index], pictures[index]];
    return {
      Handle: text(slug ?? product.standIn),
      ...(index === 0 && head),
      ...(variant && variantCells(variant, names.length > 0)),
      ...(picture && {
        "Image Src": text(picture.url),
        "Image Position": index + 1,
        "Image Alt Text": text(picture.alt),
      }),
      "Variant Image": slug && text(variant?.picture),
    };
  });
}

/** The whole catalogue as Shopify's CSV. No connection is held between slices. */
export async function* exportCatalog(sql: Sql, publicUrl: string): AsyncGenerator<Buffer> {
  // Without a byte-order mark, Excel garbles accents.
  yield Buffer.from(`\uFEFF${HEADINGS.join()}\r\n`);
  for (let after = 0; ; ) {
    const [{ ids }] = await sql<
      [{ ids: number[] }]
    >`SELECT ARRAY(SELECT id FROM products WHERE id > ${after} ORDER BY id LIMIT ${SLICE}) AS ids`;
    if (ids.length === 0) return;
    after = ids.at(-1) as number;
    const rows = (await loadProducts(sql, ids, publicUrl)).flatMap(rowsOf);
    if (rows.length > 0)
      yield Buffer.from(`${Papa.unparse(rows.map((cells) => HEADINGS.map((heading) => cells[heading])))}\r\n`);
  }
}
