import type { Stamp } from "../memory/history.ts";
import { IdIndex, toSeconds } from "../memory/id-index.ts";
import type { FamilyOptions, Read, Tuning } from "../options.ts";
import type { Claim, Wanted } from "../redis/store.ts";
import { Claims, type Context } from "./claims.ts";
import { decodeValue, type Entry, encodeValue } from "./entry.ts";
import { Filler } from "./filler.ts";
import { Overloaded } from "./loader.ts";

/** The reader's side of the cache, for one kind of thing: memory first, then Redis, then a load. */
export class Family<Id, Value> {
  readonly #filler: Filler<Id, Value>;
  readonly #claims: Claims;
  readonly #index: IdIndex<Id>;
  readonly #refreshing = new Set<string>();
  readonly #suffix: string;

  constructor(
    private readonly context: Context,
    private readonly options: FamilyOptions<Id, Value> & Tuning,
    familyId: string,
  ) {
    this.#claims = new Claims(context, options);
    this.#filler = new Filler(context, this.#claims, options);
    this.#index = new IdIndex(context.history, options.earlyRefresh);
    this.#suffix = `#${familyId}`;
  }

  /** A bare value cannot be marked as unconfirmed, so where `getMany` would give such a one, this throws the load's error. */
  async get(id: Id): Promise<Value | null> {
    return (await this.#read([id], false)).values[0] ?? null;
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
      const entry = slot ? undefined : this.context.memory.get(this.#name(id), now);
      if (slot) {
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

  /** At most one Redis round trip if all are hits, and one load for those that are not. */
  getMany(ids: readonly Id[]): Promise<Read<Value>> {
    return this.#read(ids, true);
  }

  async #read(ids: readonly Id[], allowUnconfirmed: boolean): Promise<Read<Value>> {
    const { memory, history, observer, starting } = this.context;
    if (starting) await starting;
    const start = { epoch: history.epoch, position: history.position };
    const fresh = this.context.isFresh();
    const now = this.context.now();
    const entries = ids.map((id) => (fresh ? memory.get(this.#name(id), now) : undefined));
    this.#noteHits(ids, entries, now, "memory");
    if (entries.every(isPresent)) return { values: entries.map(this.#valueOf), source: "hit" };

    const rest = ids.filter((_, at) => !entries[at]);
    const claims = fresh ? await this.#claims.claim(rest.map((id) => this.#wanted(id, start))) : [];
    const found = rest.map((id, at) => this.#accept(id, claims[at], start));
    const missed = rest.length - this.#noteHits(rest, found, now, "redis");
    const bypassed = !claims.some(Boolean);
    if (missed > 0) observer?.miss(missed, bypassed);
    try {
      const resolved = rest.map((id, at) => found[at] ?? this.#resolve(id, claims[at] ?? null, start));
      const others = (await Promise.all(resolved)).reverse();
      const values = entries.map((entry) => this.#valueOf(entry ?? (others.pop() as Entry)));
      return { values, source: missed > 0 ? "miss" : "hit" };
    } catch (error) {
      const values = allowUnconfirmed && bypassed && !(error instanceof Overloaded) && (await this.peek(ids));
      if (!values) throw error;
      observer?.onError("unconfirmed");
      return { values, source: "unconfirmed" };
    }
  }

  /** The values, if the cache holds them all and knows nothing against them. It loads nothing, and promises no freshness. */
  async peek(ids: readonly Id[]): Promise<(Value | null)[] | undefined> {
    const { memory, history, store, now } = this.context;
    const kept = ids.map((id) => memory.get(this.#name(id), now()));
    const wanted = kept.every(isPresent) ? [] : ids.map((id) => this.#wanted(id, history));
    const claims = wanted.length > 0 ? await store.claim(wanted, 0) : [];
    const entries = ids.map((id, at) => kept[at] ?? this.#accept(id, claims[at], history));
    return entries.every(isPresent) ? entries.map(this.#valueOf) : undefined;
  }

  #takeIntoIndex(id: Id, entry: Entry, now: number): Value | null {
    this.#refreshIfDue(id, entry, now, this.#drawReach());
    const value = this.#valueOf(entry);
    if (this.options.frozen && typeof id !== "object") this.#index.set(id, entry, value, toSeconds(now));
    return value;
  }

  #name(id: Id): string {
    const { key, variant } = this.options;
    const name = key(id) + this.#suffix;
    return variant ? `${name}:${variant(id).replace(/[#%]/g, encodeURIComponent)}` : name;
  }

  readonly #valueOf = (entry: Pick<Entry, "body" | "frozen">): Value | null => decodeValue(entry, this.options.frozen);

  #wanted(id: Id, start: Stamp, tags = [this.options.key(id)]): Wanted {
    return this.#claims.wanted(this.#name(id), tags, start);
  }

  /** The claim's value, if it has one that a reader who began at `start` may be given. */
  #accept(id: Id, claim: Claim | undefined, start: Stamp): Entry | undefined {
    if (!claim || !("entry" in claim) || !this.#claims.isGood(claim.entry, start)) return undefined;
    this.context.memory.set(this.#name(id), claim.entry, this.options.frozen);
    return claim.entry;
  }

  /** Follows a claim to its value: join or start this process's load, or wait for another's. */
  async #resolve(id: Id, first: Claim, start: Stamp): Promise<Pick<Entry, "body">> {
    const { now, observer, memory } = this.context;
    const name = this.#name(id);
    const startedAt = now();
    let flight: Promise<Entry> | undefined;
    const entry = await this.#claims.follow(first, start, {
      accepts: (found) => this.#claims.isGood(found, start),
      onLease: (lease, granted) => {
        flight = this.#filler.flight(name, id, lease, granted);
        return flight ?? "wait";
      },
      wanted: (refused) => this.#wanted(id, start, refused?.tags),
    });
    if (!entry) return { body: encodeValue(await this.#filler.load(name, id)) };
    // This process's own load has already decided whether its value may be kept.
    if (!flight) memory.set(name, entry, this.options.frozen);
    observer?.waited(now() - startedAt);
    return entry;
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
  async #refresh(id: Id, { tags, expiresAt }: Entry): Promise<void> {
    const { history } = this.context;
    const wanted = { ...this.#wanted(id, history, tags), goodAt: expiresAt };
    if (this.#refreshing.has(wanted.name)) return;
    this.#refreshing.add(wanted.name);
    try {
      const [claim] = await this.#claims.claim([wanted]);
      if (claim && "lease" in claim) await this.#filler.flight(wanted.name, id, claim.lease, claim.granted);
      else this.#accept(id, claim, history);
    } catch {
      // The value is still good, and a later reader tries again.
    } finally {
      this.#refreshing.delete(wanted.name);
    }
  }
}

function isPresent(entry: Entry | undefined): entry is Entry {
  return entry !== undefined;
}
