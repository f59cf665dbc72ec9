import { setTimeout as sleep } from "node:timers/promises";
import type { Stamp, TagHistory } from "../memory/history.ts";
import type { MemoryTier } from "../memory/tier.ts";
import type { Observer, Tuning } from "../options.ts";
import type { Lease } from "../redis/encoding.ts";
import type { Claim, Store, Wanted } from "../redis/store.ts";
import type { Tracker } from "../track/tracker.ts";
import { batchByTurn } from "../util/batch.ts";
import type { Entry } from "./entry.ts";
import { isCurrent, oldestUsable } from "./fence.ts";

/** What the readers of one cache share. */
export interface Context {
  store: Store;
  memory: MemoryTier;
  history: TagHistory;
  /** Whether cached values may be believed now. */
  isFresh(): boolean;
  /** Pending until the cache has first connected, or has given up waiting for that. Asking wakes an idle cache. */
  starting: Promise<unknown> | undefined;
  observer: Observer | undefined;
  /** Absent if there is no database. */
  tracker: Tracker | undefined;
  now(): number;
  random(): number;
}

export interface ReaderOptions extends Pick<Tuning, "leaseMs" | "waitMs" | "frozen"> {
  /** A key's name in Redis. By default it is the key. */
  nameOf?(key: string): string;
  /** Whether a holder that leaves no value is followed by all of its waiters at once, and not by one after another. */
  waitsOnce?: boolean;
}

/** One value that somebody wants. */
export interface Lookup {
  key: string;
  /** Tags that must be untouched for this reader, whether or not the value carries them. */
  tags?: readonly string[];
  /** Whether the value is old enough for this reader to want it loaded again. */
  isDue?(entry: Entry, now: number): boolean;
  /** Whether a value that is due, or softly invalidated, will do while it is loaded again. */
  mayBeStale?: boolean;
  /** Takes no lease, and waits for none. */
  isImpatient?: boolean;
}

/** The duty to load a value. Whoever gets one must end it, as other readers may be waiting. */
export interface Fill {
  /** Absent if Redis granted none. */
  lease: Lease | undefined;
  /** Gives the lease up. The entry is stored, unless it was invalidated meanwhile or the lease has run out. */
  end(entry?: Entry): Promise<void>;
  fail(error: unknown): Promise<void>;
}

/** A value, or the duty to load it, or a stale value with the duty to replace it. */
export interface Found {
  entry?: Entry;
  isStale?: boolean;
  fill?: Fill;
  /** `bypass`: a miss because Redis was away or not trusted. */
  source: "hit" | "miss" | "bypass";
}

const UNLEASED: Fill = { lease: undefined, end: async () => {}, fail: async () => {} };
const BYPASS: Found = { fill: UNLEASED, source: "bypass" };

/**
 * The one way to a cached value, for families and for Next.js alike: memory, then Redis, then either the lease to load
 * it or a wait for whoever holds that lease.
 */
export class Reader {
  /** Reads values, and takes the lease on each one that is missing, unless someone holds it. */
  readonly claim: (wanted: Wanted[]) => Promise<Claim[]>;
  readonly #release: (fills: { name: string; lease: Lease; entry?: Entry }[]) => Promise<unknown>;
  /** This process's loads, by lease and not by key, so that a reader who has taken a lease away joins no older load. */
  readonly #loads = new Map<string, Promise<Entry | undefined>>();
  readonly #nameOf: (key: string) => string;

  constructor(
    readonly context: Context,
    private readonly options: ReaderOptions,
  ) {
    this.claim = batchByTurn(async (wanted) =>
      context.isFresh() ? context.store.claim(wanted, options.leaseMs) : wanted.map(() => null),
    );
    this.#release = batchByTurn((fills) => context.store.fill(fills).then(() => []));
    this.#nameOf = options.nameOf ?? ((key) => key);
  }

  /** The hit path, with no I/O. The caller has asked `isFresh`, and counts the hit. */
  fromMemory(lookup: Lookup, now: number): Entry | undefined {
    const { memory, history, store } = this.context;
    const entry = memory.get(lookup.key, now);
    if (!entry || lookup.isDue?.(entry, now) || !isCurrent(history, entry, lookup)) return undefined;
    store.noteRead(entry, now);
    return entry;
  }

  /** Asks Redis for all of them in one round trip. Each is then settled by itself. It counts the misses. */
  async read(lookups: readonly Lookup[], isTrusted = this.context.isFresh()): Promise<Promise<Found>[]> {
    const { memory, history, store, observer, now } = this.context;
    if (!isTrusted) {
      observer?.miss(lookups.length, true);
      return lookups.map(async () => BYPASS);
    }
    const start = history.stamp();
    const known = lookups.map(({ key }) => memory.get(key, now()));
    const wanted = lookups.map((lookup, at) => this.#wanted(lookup, known[at], start));
    const claims = await (lookups.some((each) => each.isImpatient) ? store.claim(wanted, 0) : this.claim(wanted));
    return lookups.map((lookup, at) => this.#settle(lookup, claims[at] ?? null, known[at], start));
  }

  /** The last values against which nothing is known. It takes no lease, and promises no freshness. */
  async peek(lookups: readonly Lookup[]): Promise<(Entry | undefined)[]> {
    const { memory, history, store, now } = this.context;
    const ifUnchanged = (entry: Entry | undefined, { tags }: Lookup): Entry | undefined =>
      entry && isCurrent(history, entry, { tags, staleAt: now() }) ? entry : undefined;
    const kept = lookups.map((lookup) => ifUnchanged(memory.get(lookup.key, now()), lookup));
    if (kept.every(Boolean)) return kept;
    const wanted = lookups.map(({ key }) => ({ name: this.#nameOf(key), position: 0, goodAt: now() }));
    const claims = await store.claim(wanted, 0);
    return lookups.map((lookup, at) => kept[at] ?? ifUnchanged(claims[at]?.entry, lookup));
  }

  /** Stores a value that was loaded with no lease, or outlasted it. Its stamp is what keeps it from doing harm. */
  async offer(key: string, entry: Entry): Promise<void> {
    if (!this.#keep(key, entry)) return;
    const name = this.#nameOf(key);
    const [claim] = await this.claim([{ name, position: entry.position, goodAt: entry.expiresAt }]);
    if (claim?.isGranted) await this.#release([{ name, lease: claim.lease, entry }]);
  }

  /** Follows a claim until there is a value that will do, or until this reader has to load one. */
  async #settle(lookup: Lookup, first: Claim, known: Entry | undefined, start: Stamp): Promise<Found> {
    const { history, store, observer, now, random } = this.context;
    const { key, tags, mayBeStale, isImpatient } = lookup;
    const startedAt = now();
    let awaited: Lease | undefined;
    let claim = first;

    const stale = (): Entry | undefined =>
      mayBeStale && known && known.expiresAt > now() && isCurrent(history, known, { tags, start, staleAt: now() })
        ? known
        : undefined;
    const found = (entry: Entry | undefined, rest?: Partial<Found>): Found => {
      const source = entry && !awaited ? "hit" : first || isImpatient ? "miss" : "bypass";
      if (awaited) observer?.waited(now() - startedAt);
      else if (!entry) observer?.miss(1, source === "bypass");
      if (entry && entry === claim?.entry) this.#keep(key, entry);
      if (entry) store.noteRead(entry, now());
      return { entry, source, ...rest };
    };

    for (let pause = 4; claim; pause = Math.min(pause * 2, 64)) {
      let { entry, lease } = claim;
      if (claim.isGranted) return found(stale(), { isStale: true, fill: this.#open(key, claim.lease) });
      if (lease) {
        if (stale()) return found(stale(), { isStale: true });
        // Another holder at the same position means that the first one left no value.
        const isAbandoned = awaited && awaited.token !== lease.token && lease.position <= awaited.position;
        if (isImpatient || (isAbandoned && this.options.waitsOnce)) break;
        if (!awaited) observer?.miss(1, false);
        awaited = lease;
        entry = await (this.#loads.get(`${lease.token} ${key}`) ?? sleep(pause * (0.5 + random()), undefined));
      }
      if (entry && !lookup.isDue?.(entry, now()) && isCurrent(history, entry, { tags, start })) return found(entry);
      if (now() - startedAt >= this.options.waitMs) {
        observer?.onError("wait_timeout");
        break;
      }
      if (history.epoch !== start.epoch) break;
      known = entry ?? known;
      [claim = null] = await this.claim([this.#wanted(lookup, known, start)]);
    }
    return found(stale(), { isStale: true, fill: UNLEASED });
  }

  /** A value's tags are known only once it has been read, so the one that would not do says what to ask for next. */
  #wanted({ key, tags = [] }: Lookup, refused: Entry | undefined, start: Stamp): Wanted {
    const { history, now } = this.context;
    const position = oldestUsable(history, refused ? [...refused.tags, ...tags] : tags, start);
    // If its position does not rule it out, then its expiry must.
    const isRuledOut = !refused || refused.epoch !== start.epoch || refused.checkedAt < position;
    return { name: this.#nameOf(key), position, goodAt: isRuledOut ? now() : refused.expiresAt };
  }

  #open(key: string, lease: Lease): Fill {
    const id = `${lease.token} ${key}`;
    let resolve: (outcome: Entry | undefined | Promise<never>) => void;
    const load = new Promise<Entry | undefined>((settle) => (resolve = settle));
    load.catch(() => {});
    this.#loads.set(id, load);
    const close = async (outcome: () => Entry | undefined | Promise<never>, entry?: Entry): Promise<void> => {
      await this.#release([{ name: this.#nameOf(key), lease, entry }]);
      this.#loads.delete(id);
      resolve(outcome());
    };
    return {
      lease,
      end: (entry) => {
        const isKept = entry && this.context.now() < lease.expiresAt && this.#keep(key, entry);
        return close(() => entry, isKept ? entry : undefined);
      },
      fail: (error) => close(() => Promise.reject(error)),
    };
  }

  /** Puts the entry in memory if it may be cached, and returns whether it may. */
  #keep(key: string, entry: Entry): boolean {
    const { history, memory, store } = this.context;
    if (!isCurrent(history, entry) || !store.hasRoomFor(key, entry)) return false;
    entry.name ??= this.#nameOf(key);
    if (!entry.isTentative) memory.set(key, entry, this.options.frozen);
    return true;
  }
}
