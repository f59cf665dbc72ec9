import Papa from "papaparse";
import type { Sql } from "@/db/client";
import { toDecimal } from "@/lib/pricing/money";
import { guardCell } from "@/lib/spreadsheets/text";
import { BASELINE_HEADING } from "@/lib/spreadsheets/three-way";
import { checksum, productBaseline, urlChecksum, variantBaseline, writeBaseline } from "./baseline";
import { descriptionHtml } from "./description";
import { type ExportedProduct, type ExportedVariant, loadExported } from "./export-query";
import { EXPORT_HEADINGS } from "./formats/columns";

const HEADINGS = [...EXPORT_HEADINGS, BASELINE_HEADING] as const;

type Cells = Partial<Record<(typeof HEADINGS)[number], string | number | null>>;

/** Products in one query. It is small, because the thread that serves prices writes their rows. */
const SLICE = 250;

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
  const { archived, pictures, optionNames: names } = product;
  const variants = product.variants.filter(({ isRemoved }) => !isRemoved);
  const baseline = productBaseline(product);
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
      Handle: text(product.handle),
      ...(index === 0 && head),
      ...(variant && variantCells(variant, names.length > 0)),
      ...(picture && {
        "Image Src": text(picture.url),
        "Image Position": index + 1,
        "Image Alt Text": text(picture.alt),
      }),
      "Variant Image": text(variant?.picture),
      [BASELINE_HEADING]: writeBaseline({
        place: index + 1,
        image: urlChecksum(picture?.url),
        alt: checksum(picture?.alt ?? ""),
        ...(variant && { ...baseline, ...variantBaseline(variant) }),
      }),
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
    const rows = (await loadExported(sql, sql`${ids}::integer[]`, publicUrl)).flatMap(rowsOf);
    if (rows.length > 0)
      yield Buffer.from(`${Papa.unparse(rows.map((cells) => HEADINGS.map((heading) => cells[heading])))}\r\n`);
  }
}
