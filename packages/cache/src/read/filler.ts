import type { FamilyOptions, Tuning } from "../options.ts";
import type { Lease } from "../redis/store.ts";
import type { Claims, Context } from "./claims.ts";
import { type Entry, encodeValue } from "./entry.ts";
import { Loader, LoadTimeout, Overloaded } from "./loader.ts";

/** The lease holder's side of a miss: load once, then store the value unless it was invalidated meanwhile. */
export class Filler<Id, Value> {
  readonly #loader: Loader<Id, Value>;
  readonly #flights = new Map<string, Promise<Entry>>();

  constructor(
    private readonly context: Context,
    private readonly claims: Claims,
    private readonly options: FamilyOptions<Id, Value> & Tuning,
  ) {
    this.#loader = new Loader(async (ids) => {
      const ended = context.observer?.load(ids.length);
      try {
        return await options.load(ids);
      } finally {
        ended?.();
      }
    }, options);
  }

  /** Loads without touching Redis. */
  async load(name: string, id: Id): Promise<Value | null> {
    try {
      return await this.#loader.load(name, id);
    } catch (error) {
      if (error instanceof Overloaded) this.context.observer?.onError("shed");
      if (error instanceof LoadTimeout) this.context.observer?.onError("load_timeout");
      throw error;
    }
  }

  /**
   * This process's load under a lease: started if the lease was just granted, undefined if another process holds it.
   * Loads are shared by lease, not by key, so a caller that has taken the lease from an older load does not join it.
   */
  flight(name: string, id: Id, lease: Lease, granted: boolean): Promise<Entry> | undefined {
    const flight = `${lease.token} ${name}`;
    if (granted && !this.#flights.has(flight)) {
      this.#flights.set(
        flight,
        this.#loadAndFill(name, id, lease).finally(() => this.#flights.delete(flight)),
      );
    }
    return this.#flights.get(flight);
  }

  async #loadAndFill(name: string, id: Id, lease: Lease): Promise<Entry> {
    const { history, memory, now } = this.context;
    let kept: Entry | undefined;
    const startedAt = now();
    try {
      const entry = this.#entry(id, await this.load(name, id), lease, startedAt);
      if (history.isCurrent(entry) && now() < lease.expiresAt) {
        kept = entry;
        memory.set(name, entry, this.options.frozen);
      }
      return entry;
    } finally {
      await this.claims.release(name, lease, kept);
    }
  }

  #entry(id: Id, value: Value | null, { epoch, position }: Lease, startedAt: number): Entry {
    const { ttlMs, absentTtlMs, jitter, validUntil } = this.options;
    const loadedAt = this.context.now();
    const lifetime = value === null ? absentTtlMs : ttlMs * (1 + jitter * (2 * this.context.random() - 1));
    const usualEnd = Math.min(loadedAt + Math.round(lifetime), Number.MAX_SAFE_INTEGER);
    const expiresAt = Math.min(usualEnd, Math.floor((value === null ? null : validUntil?.(value)) ?? usualEnd));
    // A value that ends at validUntil is not refreshed early, because the new one would end at the same moment. Other
    // values get a window of at least a thousandth of their TTL, so that a reader is likely to arrive within it.
    const refreshWindow = value === null || expiresAt < usualEnd ? 0 : Math.max(loadedAt - startedAt, ttlMs / 1000);
    const tags = [this.options.key(id), ...(this.options.tags?.(id, value) ?? [])];
    return { epoch, position, tags, expiresAt, loadedAt, refreshWindow, body: encodeValue(value), frozen: undefined };
  }
}
