import { decodeValue, encodeValue } from "../read/entry.ts";
import { isCurrent } from "../read/fence.ts";
import type { Context } from "../read/reader.ts";
import { collect, inherit } from "../track/reads.ts";
import { UNCACHEABLE } from "../track/tags.ts";
import { MemoryTier } from "./tier.ts";

export interface MemoOptions {
  ttlMs: number;
  memoryBytes: number;
}

/** A value, and what makes it stale. */
export interface Derived<Value> {
  value: Value;
  /** The tags of everything that it was made from. */
  tags: string[];
  /** The earliest `validUntil` of those things, in epoch milliseconds. */
  validUntil?: number | null;
}

/** Values that this process derives from cached ones. They live in its memory alone, behind the same fence. */
export class Memo<Value> {
  readonly #memory: MemoryTier;

  constructor(
    private readonly context: Context,
    private readonly options: MemoOptions,
  ) {
    // The memo has a tier of its own. In a shared one, the values that it is derived from would evict its entries.
    this.#memory = new MemoryTier(options.memoryBytes);
  }

  /** The value, frozen, if it is kept and nothing that it was made from has changed. It does no I/O. */
  get(key: string): Value | undefined {
    const { history, isFresh, now } = this.context;
    const entry = isFresh() ? this.#memory.get(key, now()) : undefined;
    if (!entry || !isCurrent(history, entry)) return undefined;
    inherit(entry.tags);
    return decodeValue(entry, true) as Value;
  }

  /** Runs `derive`, and keeps its value unless a tag was invalidated meanwhile or the cache was not trusted. */
  async fill<Result extends Derived<Value>>(key: string, derive: () => Promise<Result>): Promise<Result> {
    const { history, isFresh, now } = this.context;
    const { epoch, position } = history;
    const [wasFresh, loadedAt] = [isFresh(), now()];
    const [result, derived] = await collect(this.context.tracker, derive);
    inherit(derived);
    if (derived.includes(UNCACHEABLE)) return result;
    const { value, validUntil } = result;
    const tags = [...result.tags, ...derived];
    const expiresAt = Math.min(loadedAt + this.options.ttlMs, validUntil ?? Number.POSITIVE_INFINITY);
    const body = encodeValue(value);
    const entry = { epoch, position, checkedAt: position, tags, expiresAt, loadedAt, refreshWindow: 0, body };
    if (wasFresh && isFresh() && isCurrent(history, entry)) this.#memory.set(key, entry, true);
    return result;
  }
}
