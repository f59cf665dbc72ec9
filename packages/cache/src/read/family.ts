import type { Stamp } from "../memory/history.ts";
import { IdIndex, toSeconds } from "../memory/id-index.ts";
import type { FamilyOptions, Read, Tuning } from "../options.ts";
import { collect, inherit, shared } from "../track/reads.ts";
import { UNCACHEABLE } from "../track/tags.ts";
import { decodeValue, type Entry, encodeValue } from "./entry.ts";
import { Loader, LoadTimeout, Overloaded } from "./loader.ts";
import { type Context, type Fill, type Found, type Lookup, Reader } from "./reader.ts";

interface Loaded<Value> {
  value: Value | null;
  /** The tags of the tracked queries of its whole batch. */
  derived: string[];
}

/** One kind of cached thing, with the loader that makes it. */
export class Family<Id, Value> {
  readonly #reader: Reader;
  readonly #loader: Loader<Id, Loaded<Value>>;
  readonly #index: IdIndex<Id>;
  readonly #refreshing = new Set<string>();
  readonly #suffix: string;

  constructor(
    private readonly context: Context,
    private readonly options: FamilyOptions<Id, Value> & Tuning,
    familyId: string,
  ) {
    this.#reader = new Reader(context, options);
    this.#loader = new Loader(async (ids) => {
      const ended = context.observer?.load(ids.length);
      try {
        const [values, derived] = await collect(context.tracker, () => options.load(ids));
        return new Map(ids.map((id) => [id, { value: values.get(id) ?? null, derived }]));
      } finally {
        ended?.();
      }
    }, options);
    this.#index = new IdIndex(context.history, options.earlyRefresh);
    this.#suffix = `#${familyId}`;
  }

  /** A bare value cannot be marked as unconfirmed, so where `getMany` would give such a one, this throws the load's error. */
  async get(id: Id): Promise<Value | null> {
    return (await this.#read([id], false)).values[0] ?? null;
  }

  /** At most one Redis round trip if all are hits, and one load for those that are not. */
  getMany(ids: readonly Id[]): Promise<Read<Value>> {
    return this.#read(ids, true);
  }

  /** The values, if this process's memory has them all. It does no I/O, and is as fresh as `getMany`. */
  fromMemory(ids: readonly Id[]): (Value | null)[] | undefined {
    if (!this.context.isFresh()) return undefined;
    const now = this.context.now();
    const second = toSeconds(now);
    const values: (Value | null)[] = [];
    let oldest = second;
    for (const id of ids) {
      const slot = this.#index.get(id, second);
      const entry = slot ? undefined : this.#reader.fromMemory({ key: this.#keyOf(id) }, now);
      if (slot) {
        if (shared.isUsed) inherit(slot.entry.tags);
        values.push(slot.value as Value);
        if (slot.loadedAt < oldest) oldest = slot.loadedAt;
      } else if (entry) {
        values.push(this.#takeIntoIndex(id, entry, now));
        oldest = Math.min(oldest, toSeconds(entry.loadedAt));
      } else return undefined;
    }
    this.context.observer?.hit(ids.length, (second - oldest) * 1000, "memory");
    return values;
  }

  /** The values, if the cache holds them all and knows nothing against them. It loads nothing, and promises no freshness. */
  async peek(ids: readonly Id[]): Promise<(Value | null)[] | undefined> {
    const entries = await this.#reader.peek(ids.map(this.#lookupOf));
    return entries.every(isPresent) ? entries.map(this.#valueOf) : undefined;
  }

  async #read(ids: readonly Id[], allowUnconfirmed: boolean): Promise<Read<Value>> {
    const { context } = this;
    if (context.starting) await context.starting;
    const [isFresh, now] = [context.isFresh(), context.now()];
    const entries = ids.map((id) => (isFresh ? this.#reader.fromMemory({ key: this.#keyOf(id) }, now) : undefined));
    this.#noteHits(ids, entries, now, "memory");
    if (entries.every(isPresent)) return { values: entries.map(this.#valueOf), source: "hit" };

    const rest = ids.filter((_, at) => !entries[at]);
    const found: Found[] = [];
    const reads = (await this.#reader.read(rest.map(this.#lookupOf), isFresh)).map(async (read, at) => {
      found[at] = await read;
      const { entry, fill } = found[at];
      return fill ? this.#load(rest[at] as Id, fill) : (entry as Entry);
    });
    try {
      const others = (await Promise.all(reads)).reverse();
      const hits = found.map(({ entry, source }) => (source === "hit" ? entry : undefined));
      const isHit = this.#noteHits(rest, hits, now, "redis") === rest.length;
      const values = entries.map((entry) => this.#valueOf(entry ?? (others.pop() as Entry)));
      return { values, source: isHit ? "hit" : "miss" };
    } catch (error) {
      const isBypassed = found.length > 0 && found.every(({ source }) => source === "bypass");
      const values = allowUnconfirmed && isBypassed && !(error instanceof Overloaded) && (await this.peek(ids));
      if (!values) throw error;
      context.observer?.onError("unconfirmed");
      return { values, source: "unconfirmed" };
    }
  }

  async #load(id: Id, fill: Fill): Promise<Entry> {
    const { history, observer, now } = this.context;
    const [stamp, startedAt] = [fill.lease ?? history.stamp(), now()];
    try {
      const entry = this.#entryOf(
        id,
        (await this.#loader.load(this.#keyOf(id), id)) as Loaded<Value>,
        stamp,
        startedAt,
      );
      await fill.end(entry);
      return entry;
    } catch (error) {
      if (error instanceof Overloaded) observer?.onError("shed");
      if (error instanceof LoadTimeout) observer?.onError("load_timeout");
      await fill.fail(error);
      throw error;
    }
  }

  #entryOf(id: Id, { value, derived }: Loaded<Value>, stamp: Stamp, startedAt: number): Entry {
    const { ttlMs, absentTtlMs, jitter, validUntil } = this.options;
    const loadedAt = this.context.now();
    const lifetime = value === null ? absentTtlMs : ttlMs * (1 + jitter * (2 * this.context.random() - 1));
    const usualEnd = Math.min(loadedAt + Math.round(lifetime), Number.MAX_SAFE_INTEGER);
    const expiresAt = Math.min(usualEnd, Math.floor((value === null ? null : validUntil?.(value)) ?? usualEnd));
    // A value that ends at validUntil is not refreshed early, because the new one would end at the same moment. Other
    // values get a window of at least a thousandth of their TTL, so that a reader is likely to arrive within it.
    const refreshWindow = value === null || expiresAt < usualEnd ? 0 : Math.max(loadedAt - startedAt, ttlMs / 1000);
    const tags = [this.options.key(id), ...(this.options.tags?.(id, value) ?? []), ...derived];
    const { epoch, position } = derived.includes(UNCACHEABLE) ? { ...stamp, epoch: "" } : stamp;
    return { epoch, position, checkedAt: position, tags, expiresAt, loadedAt, refreshWindow, body: encodeValue(value) };
  }

  #keyOf(id: Id): string {
    const { key, variant } = this.options;
    const name = key(id) + this.#suffix;
    return variant ? `${name}:${variant(id).replace(/[#%]/g, encodeURIComponent)}` : name;
  }

  readonly #lookupOf = (id: Id): Lookup => ({ key: this.#keyOf(id), tags: [this.options.key(id)] });

  readonly #valueOf = (entry: Entry): Value | null => {
    inherit(entry.tags);
    return decodeValue(entry, this.options.frozen);
  };

  #takeIntoIndex(id: Id, entry: Entry, now: number): Value | null {
    this.#refreshIfDue(id, entry, now, this.#drawReach());
    const value = this.#valueOf(entry);
    if (this.options.frozen && typeof id !== "object") this.#index.set(id, entry, value, toSeconds(now));
    return value;
  }

  /** Counts the entries that are there, and refreshes those that are due. */
  #noteHits(ids: readonly Id[], entries: (Entry | undefined)[], now: number, tier: "memory" | "redis"): number {
    const reach = this.#drawReach();
    let hits = 0;
    let oldest = now;
    for (let at = 0; at < entries.length; at++) {
      const entry = entries[at];
      if (!entry) continue;
      hits++;
      oldest = Math.min(oldest, entry.loadedAt);
      this.#refreshIfDue(ids[at] as Id, entry, now, reach);
    }
    if (hits > 0) this.context.observer?.hit(hits, now - oldest, tier);
    return hits;
  }

  /** How many refresh windows before an expiry this reader refreshes a value. See Vattani et al., PVLDB 2015. */
  #drawReach(): number {
    return -this.options.earlyRefresh * Math.log(1 - this.context.random());
  }

  /** The nearer the expiry and the costlier the load, the likelier a reader is to refresh. */
  #refreshIfDue(id: Id, entry: Entry, now: number, reach: number): void {
    if (entry.refreshWindow * reach > Math.max(entry.expiresAt - now, 0)) void this.#refresh(id, entry);
  }

  /** Reloads behind the same fence as a miss, while other readers keep getting the value that is there. */
  async #refresh(id: Id, { expiresAt }: Entry): Promise<void> {
    const lookup = { ...this.#lookupOf(id), mayBeStale: true, isDue: (entry: Entry) => entry.expiresAt <= expiresAt };
    if (this.#refreshing.has(lookup.key)) return;
    this.#refreshing.add(lookup.key);
    try {
      const { fill } = (await (await this.#reader.read([lookup]))[0]) ?? {};
      if (fill?.lease) await this.#load(id, fill);
    } catch {
      // The value is still good, and a later reader tries again.
    } finally {
      this.#refreshing.delete(lookup.key);
    }
  }
}

function isPresent(entry: Entry | undefined): entry is Entry {
  return entry !== undefined;
}
