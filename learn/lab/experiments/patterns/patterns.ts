import { setPrice } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { LONG_TTL_MS, WAYS } from "../../ways";
import { labelledKey, priceSource, type Reader } from "../../ways/sources";

export const NAMES = {
  cacheAside: "Cache-aside",
  readThrough: "Read-through (the shop)",
  writeThrough: "Write-through",
  writeBehind: "Write-behind",
};
export type PatternName = keyof typeof NAMES;

export interface Pattern extends Reader<number> {
  /** Resolves when the caller would be told that the price is saved. */
  write(id: number, price: number): Promise<unknown>;
}

const QUEUE = "unsaved prices";

export function openPattern(lab: Lab, name: PatternName): Pattern {
  const { sql, redis, shop } = lab;
  const source = priceSource(sql, name, LONG_TTL_MS);
  const key = (id: number): string => labelledKey(source, id);
  const writes: Record<PatternName, Pattern["write"]> = {
    cacheAside: (id, price) => setPrice(sql, id, price).then(() => redis.del(key(id))),
    readThrough: (id, price) => shop.write((tx) => setPrice(tx, id, price)),
    writeThrough: (id, price) => setPrice(sql, id, price).then(() => redis.set(key(id), price, "PX", LONG_TTL_MS)),
    writeBehind: (id, price) => redis.multi().set(key(id), price, "PX", LONG_TTL_MS).hset(QUEUE, id, price).exec(),
  };
  return { ...WAYS[name === "readThrough" ? "shop" : "plain"](lab, source), write: writes[name] };
}

/** Write-behind's other half: saves all that has queued up, in one statement. */
export async function flushBehind({ sql, redis }: Lab): Promise<void> {
  const queued = await redis.hgetall(QUEUE);
  await sql`
    UPDATE products SET price = value::bigint FROM jsonb_each_text(${sql.json(queued)}) WHERE id = key::integer`;
  await redis.del(QUEUE);
}
