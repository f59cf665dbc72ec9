import { and, not } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { isAnyOf, orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { loadTimelines, type Price, stepsOf } from "./timeline";

/** The prices of a group's variants from now on. They are one value, so a card costs one read however many there are. */
export type GroupTimeline = { id: number; categoryId: number; steps: { from: number; price: Price }[] }[];

export async function loadGroupTimelines(sql: Queryable, groupIds: number[]): Promise<Map<number, GroupTimeline>> {
  const { id, groupId, categoryId, archived } = products;
  const variants = await orm(sql)
    .select({ id, groupId, categoryId })
    .from(products)
    .where(and(isAnyOf(groupId, groupIds), not(archived)))
    .orderBy(id);
  const timelines = await loadTimelines(
    sql,
    variants.map(({ id }) => id),
  );
  const groups = new Map<number, GroupTimeline>();
  for (const { id, groupId, categoryId } of variants) {
    const timeline = timelines.get(id);
    if (!timeline || groupId === null) continue;
    const steps = stepsOf(timeline).map(({ from, json }) => ({ from, price: JSON.parse(json) }));
    if (!groups.has(groupId)) groups.set(groupId, []);
    groups.get(groupId)?.push({ id, categoryId, steps });
  }
  return groups;
}

/** A listing's filters, as they apply to one variant. */
export interface VariantFilter {
  categoryId: number | null;
  band: [from: number, below: number] | null;
  sale: boolean;
  stock: boolean;
}

/**
 * What a group's card shows at a moment: the price of the cheapest variant that passes the filter. If none does, it is
 * the cheapest of all, from which an open listing can tell that it is out of date.
 */
export function groupPriceAt(id: number, timeline: GroupTimeline, filter: VariantFilter, moment: number): Price {
  const { band, sale, stock } = filter;
  let cheapest: Price | undefined;
  let cheapestFit: Price | undefined;
  let highest = 0;
  let soldOut = true;
  for (const { categoryId, steps } of timeline) {
    const offer = steps.findLast(({ from }) => from <= moment)?.price as Price;
    const { price } = offer;
    const fits =
      categoryId === (filter.categoryId ?? categoryId) &&
      (!band || (price >= band[0] && price < band[1])) &&
      (!sale || price < offer.listPrice) &&
      (!stock || offer.stock !== 0);
    if (!cheapest || price < cheapest.price) cheapest = offer;
    if (fits && (!cheapestFit || price < cheapestFit.price)) cheapestFit = offer;
    highest = Math.max(highest, price);
    soldOut &&= offer.stock === 0;
  }
  const shown = (cheapestFit ?? cheapest) as Price;
  return { ...shown, group: { id, from: highest > shown.price, soldOut } };
}
