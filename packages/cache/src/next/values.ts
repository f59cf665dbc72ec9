import { AsyncLocalStorage } from "node:async_hooks";
import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Cache } from "../cache.ts";
import { decodeValue, type Entry, encodeValue } from "../read/entry.ts";
import { isCurrent } from "../read/fence.ts";
import type { Context, Fill, Found, Lookup, Reader } from "../read/reader.ts";
import { explainWrite } from "./explain.ts";
import { idleLoop } from "./idle-loop.ts";
import type { Outage } from "./outage.ts";
import type { RequestScope } from "./scope.ts";
import { oldestStamp, withoutStamps } from "./stamp-tags.ts";
import { withDecodedTags } from "./tags.ts";

/** A render takes longer than a query. Only a holder that has died or hung makes anybody wait this long. */
const LEASE_MS = 5000;
/** An old build's values leave Redis after this, even if the budget has room for them. */
const MAX_LIFETIME_MS = 7 * 86_400_000;
/** After a read has timed out, Redis is left alone for this long, so that a page's other reads do not wait in turn. */
const PAUSE_MS = 250;

export interface Answer {
  entry: Entry;
  /** `refresh`: it is stale, and this reader should load it again. `stale`: another is doing so, or nobody can. */
  state: "fresh" | "refresh" | "stale";
}

export interface Loaded {
  value: unknown;
  tags: readonly string[];
  /** Seconds until it is stale, and until it may not be served at all. */
  revalidate: number;
  expire: number;
  ageMs?: number;
  isTentative?: boolean;
}

export const isPastRevalidate = (entry: Entry, now: number): boolean => now >= entry.expiresAt - entry.refreshWindow;

/** `tags` are the reading route's, and those that a `fetch` names. A `fetch` may also have a `revalidate` of its own. */
export function lookupOf(key: string, tags?: readonly string[], revalidate?: number | false): Lookup {
  const isDue = revalidate
    ? (entry: Entry, now: number) => now >= entry.loadedAt + revalidate * 1000
    : isPastRevalidate;
  return { key, tags: tags && withDecodedTags(tags), isDue };
}

/** Next.js reads in one call and stores in another. This holds each miss's fill from the one to the other. */
export class Values {
  readonly context: Context;
  readonly reader: Reader;
  /** Next.js abandons a prerender that reads the clock or a random number, so such work runs outside of its context. */
  readonly outside = AsyncLocalStorage.snapshot();
  /** Keys whose last miss stored nothing, such as a `fetch` that got a 404. Their readers do not queue for a lease. */
  readonly #unstored = new LRUCache<string, true>({
    maxSize: 4_000_000,
    sizeCalculation: (_, key) => key.length + 400,
  });
  #redisPausedUntil = 0;
  #idleLoop: Promise<void> | undefined;

  constructor(
    cache: Cache,
    buildId: string,
    private readonly outage: Outage,
  ) {
    // A key holds a function's arguments, so it may be long, and need not be valid Unicode.
    const nameOf = (key: string): string =>
      `next:${buildId}:${hash("sha256", Buffer.from(key, "utf16le"), "base64url")}`;
    this.reader = cache.reader({ leaseMs: LEASE_MS, waitMs: LEASE_MS + 500, frozen: true, waitsOnce: true, nameOf });
    this.context = this.reader.context;
  }

  /** Whether no invalidation, hard or soft, has touched the entry. */
  isCurrent(entry: Entry, lookup?: Lookup): boolean {
    return isCurrent(this.context.history, entry, lookup);
  }

  /**
   * Holds a request's first read while the event loop has other work, such as other requests. Next.js shares the
   * work on a value among the requests that ask while it is being read, and an instant answer would leave it none.
   */
  afterOtherRequests(scope: RequestScope): Promise<void> {
    if (scope.firstRead) return scope.firstRead;
    this.#idleLoop ??= this.outside(() => idleLoop().then(() => (this.#idleLoop = undefined)));
    scope.firstRead = this.#idleLoop;
    return scope.firstRead;
  }

  /** The hit path: a fresh value from this process's memory, with no I/O. */
  fromMemory(lookup: Lookup): Answer | undefined {
    return this.outside(() => {
      const { isFresh, now, observer } = this.context;
      const entry = isFresh() ? this.reader.fromMemory(lookup, now()) : undefined;
      if (entry) observer?.hit(1, now() - entry.loadedAt, "memory");
      return entry && { entry, state: "fresh" };
    });
  }

  /** Goes to Redis, and waits if another request is loading the value. Undefined tells Next.js to load it. */
  read(lookup: Lookup, scope: RequestScope, mayBeStale: boolean): Promise<Answer | undefined> {
    return this.outside(async (): Promise<Answer | undefined> => {
      const { isFresh, starting, observer, now } = this.context;
      const woken = starting && (await starting.then(() => this.fromMemory(lookup)));
      const instead = woken || (!isFresh() && (await this.#lastKnown(lookup, scope)));
      if (instead) return instead;

      const { key } = lookup;
      const startedAt = now();
      const isImpatient = this.#unstored.has(key) || scope.fills.has(key);
      const isTrusted = isFresh() && startedAt >= this.#redisPausedUntil;
      const [read] = await this.reader.read([{ ...lookup, mayBeStale, isImpatient }], isTrusted);
      const { entry, isStale, fill, source } = (await read) as Found;
      if (source === "bypass" && now() - startedAt >= PAUSE_MS) this.#redisPausedUntil = now() + PAUSE_MS;
      if (entry && source === "hit") observer?.hit(1, now() - entry.loadedAt, "redis");

      if (fill) this.#hold(key, fill, scope, Boolean(entry));
      else this.#unstored.delete(key);
      return entry && { entry, state: fill ? "refresh" : isStale ? "stale" : "fresh" };
    });
  }

  /** Stores what Next.js has loaded, unless it was invalidated meanwhile. It does not wait for Redis. */
  write(key: string, loaded: Loaded, scope: RequestScope, began = scope.began): Entry {
    return this.outside(() => {
      const { epoch, position } = oldestStamp(began, loaded.tags);
      const loadedAt = Math.floor(this.context.now() - (loaded.ageMs ?? 0));
      const lifetime = Math.floor(Math.min(loaded.expire * 1000, MAX_LIFETIME_MS));
      const entry: Entry = {
        ...{ epoch, position, checkedAt: position, loadedAt },
        tags: [...withDecodedTags(withoutStamps(loaded.tags))],
        expiresAt: loadedAt + lifetime,
        refreshWindow: Math.max(lifetime - loaded.revalidate * 1000, 0),
        body: encodeValue(loaded.value),
        isTentative: loaded.isTentative,
      };
      explainWrite(scope, key, entry);
      const fill = this.#take(key, scope);
      if (this.context.store.hasRoomFor(key, entry)) this.#unstored.delete(key);
      else this.#unstored.set(key, true);
      void (fill?.lease ? fill.end(entry) : this.reader.offer(key, entry));
      return entry;
    });
  }

  /** Ends a fill that gave no value, so that those who wait for it go on. */
  abandon(key: string, scope: RequestScope): void {
    this.#unstored.set(key, true);
    this.outside(() => void this.#take(key, scope)?.end());
  }

  /** While the database is down, a load would only fail. */
  async #lastKnown(lookup: Lookup, scope: RequestScope): Promise<Answer | undefined> {
    const [entry] = (await this.outage.isDown()) ? await this.reader.peek([lookup]) : [];
    return entry && this.outage.mark(scope.response) ? { entry, state: "stale" } : undefined;
  }

  /** Next.js sends no word when a load fails. The end of the response says so, unless the load runs in the background. */
  #hold(key: string, fill: Fill, scope: RequestScope, isInBackground: boolean): void {
    if (scope.fills.has(key)) return void fill.end();
    const ended = this.context.observer?.load(1);
    const timer = setTimeout(() => this.#take(key, scope)?.end(), LEASE_MS).unref();
    const response = isInBackground ? undefined : scope.response;
    const abandon = (): void => this.abandon(key, scope);
    response?.once("close", abandon);
    scope.fills.set(key, () => {
      ended?.();
      clearTimeout(timer);
      response?.off("close", abandon);
      return fill;
    });
  }

  #take(key: string, { fills }: RequestScope): Fill | undefined {
    const take = fills.get(key);
    fills.delete(key);
    return take?.();
  }
}

/** Every reader gets the same object, as with Next.js's own memory cache. */
export function storedIn<Value>(entry: Entry): Value {
  entry.frozen ??= decodeValue(entry, false);
  return entry.frozen as Value;
}
