import type { Sql } from "@/db/client";
import { slices } from "@/lib/platform/slices";
import { compareThreeWay } from "@/lib/spreadsheets/three-way";
import { money } from "./describe";
import { isSaleUnedited } from "./export-edits";
import type { Entry } from "./files/read";
import { findBySku, type Priced } from "./find-products";
import { isSameSale, type StoredSale, unfinishedSales } from "./plan-sales";
import type { Clash } from "./types";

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

/**
 * The rows of an export with a cell that is as it was exported, while the shop has moved on. Nothing tells a cell that
 * has grown old from one that was typed back, so neither is applied, and the preview names both.
 */
export async function findOutdated(sql: Sql, entries: Entry[], now: number): Promise<Map<Entry, Clash>> {
  const exported = entries.flatMap((entry) => (entry.baseline ? { entry, sku: entry.baseline.sku } : []));
  const bySku = await findBySku(
    sql,
    exported.map(({ sku }) => sku),
  );
  const outdated = new Map<Entry, Clash>();
  for await (const slice of slices(exported, 5000)) {
    const rows = slice.flatMap(({ entry, sku }) => bySku(sku).map((product) => ({ entry, product })));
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
