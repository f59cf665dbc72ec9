import { MAX_STOCK } from "@/lib/pricing/money";
import { Unreadable } from "@/lib/spreadsheets/report";
import { plainWords } from "@/lib/spreadsheets/text";
import { nameKey, slugOfHandle } from "../names";
import type { Item } from "../types";
import { type Reading, readStock, readText } from "./cells";
import type { CatalogLine } from "./columns";
import { optionsOf } from "./shopify";

// A shop with several locations gets no counts in Shopify's product file. Its inventory file has them.

export function isShopifyInventory(line: CatalogLine): boolean {
  return (line.onHand ?? line.available0) !== undefined;
}

/** A location that has oversold counts below zero. */
function countOf(cell: string | undefined): number {
  if (!cell || plainWords(cell) === "not stocked") return 0;
  const count = readStock(cell.replace(/^\s*[-−]/, ""));
  if (typeof count !== "number") throw new Unreadable(cell, "is not a count; write a whole number, or “not stocked”");
  return /^\s*[-−]/.test(cell) ? -count : count;
}

/** What a row has for sale. “On hand” is the column that people edit, and includes goods that are spoken for. */
function availableIn(line: CatalogLine): number {
  const onHand = line.newOnHand || line.onHand;
  if (onHand && (line.newOnHand || line.committed !== undefined || !line.available0)) {
    const spokenFor = countOf(line.committed) + countOf(line.unavailable);
    return countOf(onHand) - spokenFor;
  }
  let sum = 0;
  for (let n = 0; line[`available${n}`] !== undefined; n++) sum += countOf(line[`available${n}`]);
  return sum;
}

/** Adds up each variant's locations. The file changes nothing but stock. */
export function readShopifyInventory(lines: CatalogLine[], { report }: Reading): Item[] {
  const totals = new Map<string, { line: CatalogLine; count: number }>();
  for (const line of lines) {
    report.attempt(line, () => {
      const key = nameKey([line.handle, line.sku, optionsOf(line)].join());
      const total = totals.get(key) ?? { line, count: 0 };
      totals.set(key, { line: total.line, count: total.count + availableIn(line) });
    });
  }
  return [...totals.values()].flatMap(
    ({ line, count }) =>
      report.attempt(line, () => {
        const place = { sheet: line.sheet, row: line.row };
        const [sku, handle] = [readText(line.sku), readText(line.handle)];
        const stock = Math.min(Math.max(count, 0), MAX_STOCK);
        const variant = { ...place, sku, options: sku ? undefined : optionsOf(line), stock, datesSales: false };
        return {
          ...place,
          handle: sku ? undefined : handle && slugOfHandle(handle),
          pictures: [],
          variants: [variant],
        };
      }) ?? [],
  );
}
