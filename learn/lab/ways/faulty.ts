/** The usual ways to cache. Each has a fault that an experiment shows, so do not copy them. */
import type { Redis } from "ioredis";
import { labelledKey, type Reader, type Source } from "./sources";

/** Get; on a miss, load and set. Nothing stops many loads of one key, or a late set of an old value. */
export function cacheAside<Value>(redis: Redis, source: Source<Value>, jitter = 0): Reader<Value> {
  const lifetime = (): number => Math.round(source.ttlMs * (1 + jitter * (2 * Math.random() - 1)));

  async function fill(ids: number[]): Promise<Map<number, Value>> {
    const values = await source.load(ids);
    const sets = [...values].map(([id, value]) => [
      "set",
      labelledKey(source, id),
      JSON.stringify(value),
      "PX",
      lifetime(),
    ]);
    await redis.pipeline(sets).exec();
    return values;
  }

  return {
    async read(ids) {
      const found = await redis.mget(ids.map((id) => labelledKey(source, id)));
      const missing = ids.filter((_, index) => found[index] === null);
      const loaded = missing.length > 0 ? await fill(missing) : null;
      return ids.map((id, index) => loaded?.get(id) ?? JSON.parse(found[index] ?? "null"));
    },
  };
}

/** Callers in one process share a read that is under way. Other processes know nothing of it. */
export function singleFlight<Value>(inner: Reader<Value>): Reader<Value> {
  const flights = new Map<string, Promise<(Value | null)[]>>();
  return {
    read(ids) {
      const name = ids.join();
      const flight = flights.get(name) ?? inner.read(ids).finally(() => flights.delete(name));
      flights.set(name, flight);
      return flight;
    },
  };
}

/** A map in this process's memory. A write on another server cannot clear it. */
export function inProcess<Value>(source: Source<Value>): Reader<Value> {
  const memory = new Map<number, { value: Value | null; expiresAt: number }>();

  async function readOne(id: number): Promise<Value | null> {
    const kept = memory.get(id);
    if (kept && kept.expiresAt > Date.now()) return kept.value;
    const value = (await source.load([id])).get(id) ?? null;
    memory.set(id, { value, expiresAt: Date.now() + source.ttlMs });
    return value;
  }

  return { read: (ids) => Promise.all(ids.map(readOne)), forget: (id) => memory.delete(id) };
}

export function uncached<Value>(source: Source<Value>): Reader<Value> {
  return { read: (ids) => source.load(ids).then((values) => ids.map((id) => values.get(id) ?? null)) };
}
