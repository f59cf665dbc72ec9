import { and, not } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { isAnyOf, orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { loadTimelines, type Price, stepsOf } from "./timeline";

/** The prices of a group's variants from now on, in its order. They are one value, so a card costs one read. */
export type GroupTimeline = { id: number; categoryId: number; steps: { from: number; price: Price }[] }[];

export async function loadGroupTimelines(sql: Queryable, groupIds: number[]): Promise<Map<number, GroupTimeline>> {
  const { id, groupId, categoryId, position, archived } = products;
  const variants = await orm(sql)
    .select({ id, groupId, categoryId })
    .from(products)
    .where(and(isAnyOf(groupId, groupIds), not(archived)))
    .orderBy(position, id);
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

/** What can be bought comes before what is sold out, whatever their prices. */
function isBetter(offer: Price, best: Price | undefined): boolean {
  if (!best) return true;
  return (offer.stock === 0) === (best.stock === 0) ? offer.price < best.price : best.stock === 0;
}

/**
 * What a group's card shows at a moment: the best offer among the variants that pass the filter. If none does, it is
 * the best of all, from which an open listing can tell that it is out of date.
 */
export function groupPriceAt(id: number, timeline: GroupTimeline, filter: VariantFilter, moment: number): Price {
  const { band, sale, stock } = filter;
  let best: Price | undefined;
  let bestFit: Price | undefined;
  let highest = 0;
  let highestInStock = 0;
  for (const { categoryId, steps } of timeline) {
    const offer = steps.findLast(({ from }) => from <= moment)?.price as Price;
    const { price } = offer;
    const fits =
      categoryId === (filter.categoryId ?? categoryId) &&
      (!band || (price >= band[0] && price < band[1])) &&
      (!sale || price < offer.listPrice) &&
      (!stock || offer.stock !== 0);
    if (isBetter(offer, best)) best = offer;
    if (fits && isBetter(offer, bestFit)) bestFit = offer;
    highest = Math.max(highest, price);
    if (offer.stock !== 0) highestInStock = Math.max(highestInStock, price);
  }
  const shown = (bestFit ?? best) as Price;
  const soldOut = shown.stock === 0;
  const from = (soldOut ? highest : highestInStock) > shown.price;
  return { ...shown, group: { id, from, soldOut, first: shown.id === timeline[0]?.id } };
}
