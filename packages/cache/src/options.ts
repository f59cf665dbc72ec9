import type { Cluster, Redis } from "ioredis";
import type { CacheConfig } from "./config.ts";
import type { PurgeSettings } from "./purge/edges.ts";
import type { Limits } from "./read/loader.ts";
import type { Trust } from "./trust.ts";

export interface Tuning extends Limits {
  ttlMs: number;
  /** The share by which a lifetime varies either way, so that keys filled together do not expire together. */
  jitter: number;
  /** How long the cache remembers that an id does not exist. */
  absentTtlMs: number;
  leaseMs: number;
  /** How long to wait for another process's fill before loading anyway. Longer than a lease, to outlast a dead holder. */
  waitMs: number;
  /** β of early refresh: higher refreshes sooner, and 0 never. */
  earlyRefresh: number;
  /** Gives every reader the same frozen object. That is faster than the default, a copy for each reader. */
  frozen: boolean;
}

export const DEFAULT_MEMORY_BYTES = 64 * 2 ** 20;

export const DEFAULT_TUNING: Tuning = {
  ttlMs: 600_000,
  jitter: 0.1,
  absentTtlMs: 5000,
  leaseMs: 3000,
  waitMs: 3500,
  earlyRefresh: 1,
  frozen: false,
  concurrency: 3,
  queueLength: 200,
  batchSize: 500,
  loadTimeoutMs: 3000,
};

/** An option that is `undefined` counts as left out, and so hides no default. */
export const given = <Options extends object>(options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;

/** One kind of cached thing. Values may hold whatever `structuredClone` can copy. */
export interface FamilyOptions<Id, Value> extends Partial<Tuning> {
  /** Raise it when the value's shape changes. Old and new builds then keep their own values. */
  version: number;
  /** Names the value, and is also its first tag. */
  key(id: Id): string;
  /** Tells apart values that share a key, and so are invalidated together. */
  variant?(id: Id): string;
  /** More tags that invalidate the value. They may depend on what was loaded, which is null for an absent id. */
  tags?(id: Id, value: Value | null): string[];
  /** Leave out the ids that do not exist. */
  load(ids: Id[]): Promise<Map<Id, Value>>;
  /** When the value stops being true with no write to announce it, in epoch milliseconds. */
  validUntil?(value: Value): number | null | undefined;
}

/** For metrics. Counts are of keys. */
export interface Observer {
  hit(keys: number, oldestMs: number, tier: "memory" | "redis"): void;
  /** `bypass`: Redis was away or not trusted. */
  miss(keys: number, bypass: boolean): void;
  /** Called as a load starts; the result is called as it ends. */
  load(keys: number): () => void;
  waited(ms: number): void;
  onError(kind: "redis" | "wait_timeout" | "load_timeout" | "shed" | "unconfirmed"): void;
}

/** The part of a pino logger that the cache uses. */
export interface Log {
  info(message: string): void;
  warn(details: { err?: unknown }, message: string): void;
}

export const CONSOLE_LOG: Log = {
  info: (message) => console.info(`@cho-pho/cache: ${message}`),
  warn({ err }, message) {
    const cause = err instanceof Error ? `: ${err.message || (err as NodeJS.ErrnoException).code}` : "";
    console.warn(`@cho-pho/cache: ${message}${cause}`);
  },
};

export interface CacheOptions extends Partial<Tuning> {
  /** A client, or a URL in any form that `REDIS_URL` takes. */
  redis?: Redis | Cluster | string;
  /** The URL of the PostgreSQL that holds the triggers. Null runs on Redis alone. */
  database?: string | null;
  /** The cache is then trusted only while these very rules are in force, and it keeps them so while it runs. */
  config?: CacheConfig;
  /** The edges to purge. */
  purge?: PurgeSettings;
  /** Begins every Redis key. Apps that share a Redis or a database need one each. */
  namespace?: string;
  /** The size of this process's memory tier. With 0, every read goes to Redis. */
  memoryBytes?: number;
  /** How much room the namespace's values may take in Redis. `Infinity` leaves eviction to Redis's own `maxmemory`. */
  redisBytes?: number;
  /** After this long with no read or write, the process stops polling until the next. */
  idleMs?: number;
  /** A further condition for believing cached values, for an app that relays its own changes. */
  trust?: Trust;
  observer?: Observer;
  log?: Log;
  /** Whole epoch milliseconds. By default it is the database's time, or this machine's if there is no database. */
  now?: () => number;
  random?: () => number;
}

export interface Read<Value> {
  /** In the order asked; null where there is no such thing. */
  values: (Value | null)[];
  /** `unconfirmed`: the database did not answer, and these are the last values that the cache saw. */
  source: "hit" | "miss" | "unconfirmed";
}
