import { AsyncResource } from "node:async_hooks";
import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Cache } from "../cache.ts";
import type { Stamp } from "../memory/history.ts";
import type { Claims, Context } from "../read/claims.ts";
import { decodeValue, type Entry, encodeValue } from "../read/entry.ts";
import type { Lease } from "../redis/store.ts";
import { type Demand, type IsUntouched, isDue, tagsOf, untouchedIn } from "./demand.ts";
import { oldestStamp, withoutStamps } from "./lineage.ts";
import { lull } from "./lull.ts";
import type { Outage } from "./outage.ts";
import type { RequestScope } from "./scope.ts";
import { bothSpellings } from "./tags.ts";

/** A render takes longer than a query. Only a holder that has died or hung makes anybody wait this long. */
const TUNING = { leaseMs: 5000, waitMs: 5500 };
/** An old build's values leave Redis after this, even if Redis evicts nothing. */
const MAX_LIFETIME_MS = 7 * 86_400_000;
/** After a read has timed out, Redis is left alone for this long, so that a page's other reads do not wait in turn. */
const PAUSE_MS = 250;

export interface Found {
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
}

/** Next.js's cached values of every kind, behind the fence. A miss takes the lease, and the `set` that follows fills it. */
export class Values {
  readonly context: Context;
  readonly isUntouched: IsUntouched;
  readonly #claims: Claims;
  /** Keys whose last miss stored nothing, such as a `fetch` that got a 404. Their readers do not queue for a lease. */
  readonly #unstored = new LRUCache<string, true>({ max: 10_000, maxSize: 4_000_000, sizeCalculation: sizeOfKey });
  #redisPausedUntil = 0;
  #lull: Promise<void> | undefined;
  readonly #root = new AsyncResource("cho-pho-cache");

  constructor(
    cache: Cache,
    private readonly outage: Outage,
  ) {
    this.#claims = cache.claims(TUNING);
    this.context = this.#claims.context;
    this.isUntouched = untouchedIn(this.context.history);
  }

  /** Next.js abandons a prerender that reads the clock or a random number, so such work runs outside of its context. */
  outside<T>(work: () => T): T {
    return this.#root.runInAsyncScope(work);
  }

  now(): number {
    return this.outside(this.context.now);
  }

  stamp(): Stamp {
    const { epoch, position } = this.context.history;
    return { epoch, position };
  }

  /**
   * Holds a request's first read while the event loop has other work, such as other requests. Next.js shares the
   * work on a value among the requests that ask while it is being read, and an instant answer would leave it none.
   */
  gather(scope: RequestScope): Promise<void> {
    if (scope.gathered) return scope.gathered;
    this.#lull ??= this.outside(() => lull().then(() => (this.#lull = undefined)));
    scope.gathered = this.#lull;
    return scope.gathered;
  }

  /** The hit path: a fresh value from this process's memory, with no I/O. */
  fromMemory(key: string, demand: Demand): Entry | undefined {
    const { context } = this;
    if (!context.isFresh()) return undefined;
    const now = this.now();
    const entry = context.memory.get(key, now);
    if (!entry || isDue(entry, demand, now) || !this.isUntouched(entry, demand)) return undefined;
    context.observer?.hit(1, now - entry.loadedAt, "memory");
    return entry;
  }

  /** Goes to Redis, and waits if another request is loading the value. Undefined tells Next.js to load it. */
  read(key: string, demand: Demand, scope: RequestScope, mayBeStale: boolean): Promise<Found | undefined> {
    return this.outside(() => this.#read(key, demand, scope, mayBeStale));
  }

  /** Stores what Next.js has loaded, unless it was invalidated meanwhile. It does not wait for Redis. */
  write(key: string, loaded: Loaded, scope: RequestScope, began = scope.began): Entry {
    return this.outside(() => {
      const { history, memory, now } = this.context;
      const loadedAt = Math.floor(now() - (loaded.ageMs ?? 0));
      const lifetime = Math.floor(Math.min(loaded.expire * 1000, MAX_LIFETIME_MS));
      const entry: Entry = {
        ...oldestStamp(began, loaded.tags),
        tags: [...bothSpellings(withoutStamps(loaded.tags))],
        loadedAt,
        expiresAt: loadedAt + lifetime,
        refreshWindow: Math.max(lifetime - loaded.revalidate * 1000, 0),
        body: encodeValue(loaded.value),
      };
      const lease = this.#close(key, scope);
      const name = nameOf(key, scope);
      this.#unstored.delete(key);
      if (history.isCurrent(entry)) {
        memory.set(key, entry, true);
        void this.#store(name, entry, lease);
      } else if (lease) void this.#claims.release(name, lease);
      return entry;
    });
  }

  /** Ends a fill that gave no value, so that those who wait for it go on. */
  abandon(key: string, scope: RequestScope): void {
    const lease = this.#close(key, scope);
    this.#unstored.set(key, true);
    if (lease) this.outside(() => void this.#claims.release(nameOf(key, scope), lease));
  }

  async #read(key: string, demand: Demand, scope: RequestScope, mayBeStale: boolean): Promise<Found | undefined> {
    const { memory, store, observer, now } = this.context;
    if (!this.context.isFresh() && (await this.outage.isDown())) {
      const entry = await this.#lastKnown(key, demand, scope);
      if (entry && this.outage.mark(scope.response)) return { entry, state: "stale" };
    }
    const [claims, name, start, startedAt] = [this.#claims, nameOf(key, scope), this.stamp(), now()];
    const trusted = this.context.isFresh() && startedAt >= this.#redisPausedUntil;
    let known = trusted ? memory.get(key, startedAt) : undefined;
    let [lease, awaited]: (Lease | undefined)[] = [];

    const wanted = (refused = known) => {
      const goodAt = refused && isDue(refused, demand, now()) ? refused.expiresAt : now();
      return claims.wanted(name, tagsOf(refused, demand), start, goodAt, Number.POSITIVE_INFINITY);
    };
    const stale = (): Entry | undefined =>
      mayBeStale && known && this.#mayServeStale(known, demand, start) ? known : undefined;
    const queues = !this.#unstored.has(key) && !scope.fills.has(key);
    const [first = null] = trusted ? await (queues ? claims.claim([wanted()]) : store.claim([wanted()], 0)) : [];
    if (!first && now() - startedAt >= PAUSE_MS) this.#redisPausedUntil = now() + PAUSE_MS;
    const fresh = await claims.follow(first, start, {
      wanted,
      accepts: (entry) => {
        known = entry;
        const tags = tagsOf(entry, demand);
        return !isDue(entry, demand, now()) && claims.isGood({ ...entry, tags }, start, Number.POSITIVE_INFINITY);
      },
      onLease: (found, granted) => {
        if (granted) lease = found;
        // A holder that has left no value is not followed by a queue of others, unless an invalidation was the cause.
        const gaveUp = awaited && awaited.token !== found.token && found.position <= awaited.position;
        if (granted || gaveUp || !queues || stale()) return "stop";
        awaited = found;
        return "wait";
      },
    });

    const entry = fresh ?? stale();
    if (entry) memory.set(key, entry, true);
    if (entry && !awaited) observer?.hit(1, now() - entry.loadedAt, "redis");
    else observer?.miss(1, !trusted || (queues && !first));
    if (awaited) observer?.waited(now() - startedAt);
    if (fresh) {
      this.#unstored.delete(key);
      return { entry: fresh, state: "fresh" };
    }
    if (entry && !lease && first) return { entry, state: "stale" };
    this.#open(key, scope, lease, Boolean(entry));
    return entry && { entry, state: "refresh" };
  }

  #mayServeStale(entry: Entry, demand: Demand, start: Stamp): boolean {
    const now = this.context.now();
    return now < entry.expiresAt && this.#claims.isGood({ ...entry, tags: tagsOf(entry, demand) }, start, now);
  }

  /** The last value, if no change is known against it. A load would only fail while the database is down. */
  async #lastKnown(key: string, demand: Demand, scope: RequestScope): Promise<Entry | undefined> {
    const { memory, store, history, now } = this.context;
    let entry = memory.get(key, now());
    if (!entry) {
      const [claim] = await store.claim([{ name: nameOf(key, scope), position: 0, goodAt: now() }], 0);
      entry = claim && "entry" in claim ? claim.entry : undefined;
    }
    return entry && this.#mayServeStale(entry, demand, history) ? entry : undefined;
  }

  /** Next.js sends no word when a load fails. The end of the response says so, unless the load runs in the background. */
  #open(key: string, scope: RequestScope, lease: Lease | undefined, inBackground: boolean): void {
    if (scope.fills.has(key)) return;
    const ended = this.context.observer?.load(1);
    const timer = setTimeout(() => this.#close(key, scope), TUNING.leaseMs).unref();
    const response = inBackground ? undefined : scope.response;
    const abandon = (): void => this.abandon(key, scope);
    response?.once("close", abandon);
    scope.fills.set(key, {
      lease,
      end() {
        ended?.();
        clearTimeout(timer);
        response?.off("close", abandon);
      },
    });
  }

  #close(key: string, { fills }: RequestScope): Lease | undefined {
    const fill = fills.get(key);
    fills.delete(key);
    fill?.end();
    return fill?.lease;
  }

  /** A load that had no lease, or outlasted it, asks for one now. Its stamp is what keeps it from doing harm. */
  async #store(name: string, entry: Entry, held: Lease | undefined): Promise<void> {
    if (held) return this.#claims.release(name, held, entry);
    const [claim] = await this.#claims.claim([{ name, position: entry.position, goodAt: entry.expiresAt }]);
    if (claim && "lease" in claim && claim.granted) await this.#claims.release(name, claim.lease, entry);
  }
}

/** Every reader gets the same object, as with Next.js's own memory cache. */
export function storedIn<Value>(entry: Entry): Value {
  entry.frozen ??= decodeValue(entry, false);
  return entry.frozen as Value;
}

/** A key holds a function's arguments, so it may be long, and need not be valid Unicode. */
const nameOf = (key: string, { buildId }: RequestScope): string =>
  `next:${buildId}:${hash("sha256", Buffer.from(key, "utf16le"), "base64url")}`;

function sizeOfKey(_: true, key: string): number {
  return key.length + 1;
}
