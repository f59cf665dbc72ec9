import type { Sql } from "@/db/client";
import { slices } from "@/lib/platform/slices";
import { compareThreeWay } from "@/lib/spreadsheets/three-way";
import { money } from "./describe";
import { isSaleUnedited } from "./export-edits";
import type { Baseline } from "./files/baseline";
import type { Entry } from "./files/read";
import { findBySku, type Priced } from "./find-products";
import { isSameSale, type StoredSale, unfinishedSales } from "./plan-sales";
import type { Clash } from "./types";

const SLICE = 5000;

function differences(entry: Entry, product: Priced, sales: StoredSale[], now: number): string[] {
  const found = [];
  const { price, baseline } = entry;
  if (baseline && price !== null && compareThreeWay(baseline.price, price, product.price) === "stale") {
    found.push(`is ${money(price)} in the file, and stays at ${money(product.price)}`);
  }
  if (!isSaleUnedited(entry)) return found;
  const exported = entry.sale && +entry.sale.endsAt > now ? entry.sale : null;
  if (exported && sales.some((sale) => isSameSale(sale, exported, now))) return found;
  const newer = sales.find((sale) => sale.price < product.price);
  if (newer) found.push(`keeps a sale at ${money(newer.price)} that the file does not show`);
  else if (exported) found.push(`has a sale at ${money(exported.price)} in the file, which stays ended`);
  return found;
}

type Exported = Entry & { baseline: Baseline };

/** Leaves out the rows whose product has its exported price, and had and has no sale. They are nearly all of a file. */
async function mayHaveMoved(sql: Sql, entries: Entry[]): Promise<Exported[]> {
  const rows = entries.filter((entry): entry is Exported => entry.baseline?.sku.includes("\0") === false);
  const skus = rows.map(({ baseline }) => baseline.sku);
  const prices = rows.map(({ baseline }) => baseline.price);
  const found = await sql<{ place: number }[]>`
    SELECT place FROM unnest(${skus}::text[], ${prices}::float8[]) WITH ORDINALITY AS exported (sku, price, place)
    WHERE price IS DISTINCT FROM (
      SELECT price FROM products p
      WHERE sku = exported.sku AND NOT EXISTS (SELECT FROM sale_prices WHERE product_id = p.id AND ends_at > now())
    )`;
  const moved = new Set(found.map(({ place }) => place - 1));
  return rows.filter(({ baseline }, index) => baseline.sale || moved.has(index));
}

/**
 * The rows of an export with a cell that is as it was exported, while the shop has moved on. Nothing tells a cell that
 * has grown old from one that was typed back, so neither is applied, and the preview names both.
 */
export async function findOutdated(sql: Sql, entries: Entry[], now: number): Promise<Map<Entry, Clash>> {
  const exported: Exported[] = [];
  for await (const slice of slices(entries, SLICE)) exported.push(...(await mayHaveMoved(sql, slice)));
  const bySku = await findBySku(
    sql,
    exported.map(({ baseline }) => baseline.sku),
  );
  const outdated = new Map<Entry, Clash>();
  for await (const slice of slices(exported, SLICE)) {
    const rows = slice.flatMap((entry) => bySku(entry.baseline.sku).map((product) => ({ entry, product })));
    const sales = await unfinishedSales(
      sql,
      rows.map(({ product }) => product.id),
    );
    for (const { entry, product } of rows) {
      const reason = differences(entry, product, sales.get(product.id) ?? [], now).join(". It ");
      if (reason) outdated.set(entry, { id: product.id, sku: product.sku, reason });
    }
  }
  return outdated;
}
