import type { Queryable } from "@/db/client";
import type { FileSale } from "./files/read";
import { unfinishedSales } from "./plan-sales";
import type { Change, Plan } from "./types";

/**
 * Gives, for each of a plan's changes, what shoppers pay once it takes effect: the lowest of the list price and the
 * sales then in force. `price_at` cannot say, because the plan has not been written.
 */
export async function paidPrices(sql: Queryable, { changes, startsAt }: Plan): Promise<(change: Change) => number> {
  const stored = await unfinishedSales(
    sql,
    changes.map(({ id }) => id),
  );
  const [{ now }] = await sql<[{ now: Date }]>`SELECT clock_timestamp() AS now`;
  const ending = new Set<number>();
  const added = new Map<number, FileSale[]>();
  for (const change of changes) {
    if (change.kind === "saleEnd") ending.add(change.saleId);
    else if (change.kind !== "price")
      added.set(change.id, [...(added.get(change.id) ?? []), { ...change, price: change.to }]);
  }
  const hasSales = ({ id }: Change): boolean => stored.has(id) || added.has(id);
  const listPrices = new Map(
    changes.filter((change) => change.kind === "price" && hasSales(change)).map(({ id, to }) => [id, to]),
  );

  return (change) => {
    if (!hasSales(change)) return change.to;
    const sales = stored.get(change.id) ?? [];
    const own = change.kind === "saleEnd" ? sales.find(({ id }) => id === change.saleId) : change;
    const moment = Math.max(+(startsAt ?? now), own && "startsAt" in own ? Number(own.startsAt) : 0);
    const inForce = [...sales.filter(({ id }) => !ending.has(id)), ...(added.get(change.id) ?? [])].filter(
      (sale) => Number(sale.startsAt) <= moment && moment < +sale.endsAt,
    );
    return Math.min(listPrices.get(change.id) ?? change.to, ...inForce.map(({ price }) => price));
  };
}
