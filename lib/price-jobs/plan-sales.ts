import { and, gt } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, isAnyOf, NOW, orm } from "@/db/orm";
import { salePrices } from "@/db/schema/catalog";
import { OPEN_END } from "@/lib/pricing/moments";
import { toDecimal } from "@/lib/pricing/money";
import type { Report } from "@/lib/spreadsheets/report";
import { money } from "./describe";
import type { FileSale } from "./files/read";
import type { Match } from "./match-entries";
import type { Change } from "./types";

export type StoredSale = typeof salePrices.$inferSelect;

/** By product, and in the order in which an export picks one: the sale in force, and then the next. */
export async function unfinishedSales(sql: Queryable, ids: number[]): Promise<Map<number, StoredSale[]>> {
  const { id, productId, price, startsAt, endsAt } = salePrices;
  const sales = await orm(sql)
    .select()
    .from(salePrices)
    .where(and(isAnyOf(productId, ids), gt(endsAt, NOW)))
    .orderBy(expr`greatest(${startsAt}, now())`, price, id);
  const byProduct = new Map<number, StoredSale[]>();
  for (const sale of sales) byProduct.set(sale.productId, [...(byProduct.get(sale.productId) ?? []), sale]);
  return byProduct;
}

/** Files give times to the second, and none past the end of an endless sale. */
export function sameSecond(a: Date | number | null, b: Date | number | null): boolean {
  const secondOf = (moment: typeof a): number => Math.floor(Math.min(Number(moment), +OPEN_END) / 1000);
  return secondOf(a) === secondOf(b);
}

/** Whether two sales do the same from a moment on. */
export function isSameSale(a: FileSale, b: FileSale, from: number): boolean {
  const startOf = ({ startsAt }: FileSale): number => Math.max(Number(startsAt), from);
  return a.price === b.price && sameSecond(a.endsAt, b.endsAt) && sameSecond(startOf(a), startOf(b));
}

/** Ends the `replaced` sales, and makes the row's own unless it is of no use. */
export function replaceWithRowSale(
  { entry, product }: Match,
  replaced: StoredSale[],
  from: number,
  report: Report,
): Change[] {
  const { id, sku, name } = product;
  const { sale } = entry;
  const listPrice = entry.price ?? product.price;
  const endings: Change[] = replaced
    .filter(({ endsAt }) => +endsAt > from)
    .map((other) => ({ id, sku, name, from: other.price, to: listPrice, kind: "saleEnd", saleId: other.id }));
  if (!sale) return endings;
  if (+sale.endsAt <= from || sale.price === listPrice) {
    const why = +sale.endsAt <= from ? "has already ended" : "takes nothing off";
    report.skip(entry, entry.key, `has a sale that ${why}; no sale is made`);
    return endings;
  }
  if (sale.price > listPrice) {
    report.fault(entry, toDecimal(sale.price), `is a sale price above the list price, ${money(listPrice)}`);
  }
  const startsAt = sale.startsAt && +sale.startsAt > from ? sale.startsAt : null;
  return [...endings, { id, sku, name, from: listPrice, to: sale.price, kind: "sale", startsAt, endsAt: sale.endsAt }];
}

/** Whether a row's sale is a stored one, edited. A sale with no end also goes when the row no longer has any. */
function replaces(sale: FileSale | null, stored: StoredSale): boolean {
  if (!sale) return +stored.endsAt === +OPEN_END;
  const onlyEndMoved = sale.price === stored.price && sameSecond(sale.startsAt, stored.startsAt);
  return onlyEndMoved || sameSecond(sale.endsAt, stored.endsAt);
}

/** For a row that is not from an export, and so does not say which stored sale it means. */
export function saleChanges(match: Match, stored: StoredSale[], from: number, report: Report): Change[] {
  const { entry, product } = match;
  const { sale } = entry;
  if (sale === undefined || (sale && stored.some((other) => isSameSale(other, sale, from)))) return [];
  const samePrice = (entry.price ?? product.price) === product.price;
  if (!sale && samePrice && stored.some((other) => !replaces(null, other) && other.price < product.price)) {
    report.skip(
      entry,
      entry.key,
      "has no sale here, but its dated sale stays; cancel that sale's job, or empty its cells in an export",
    );
  }
  const replaced = stored.filter((other) => replaces(sale, other));
  return replaceWithRowSale(match, replaced, from, report);
}
