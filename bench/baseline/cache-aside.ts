import type { Redis } from "ioredis";
import type { Queryable } from "@/db/client";
import type { Price } from "@/lib/pricing/prices";

export const priceKey = (id: number): string => `plain:price:${id}`;

export function selectPrices(sql: Queryable, ids: number[]): Promise<Price[]> {
  return sql<Price[]>`
    SELECT p.id, offer.price, p.price AS list_price, 'VND' AS currency, p.stock, offer.sale_ends_at
    FROM products p, price_at(p.id, p.price, now()) AS offer
    WHERE p.id = ANY(${ids}) AND NOT p.archived`;
}

/** Cache-aside as it is usually written, and written well: one MGET, one query for the misses, one pipeline of SETs. */
export async function readThrough(redis: Redis, sql: Queryable, ids: number[]): Promise<Price[]> {
  const cached = await redis.mget(ids.map(priceKey));
  const prices = new Map<number, Price>(ids.flatMap((id, i) => (cached[i] ? [[id, JSON.parse(cached[i])]] : [])));
  const missing = ids.filter((id) => !prices.has(id));
  if (missing.length > 0) {
    const loaded = await selectPrices(sql, missing);
    for (const price of loaded) prices.set(price.id, price);
    await redis.pipeline(loaded.map((price) => ["set", priceKey(price.id), JSON.stringify(price), "EX", 600])).exec();
  }
  return ids.flatMap((id) => prices.get(id) ?? []);
}
