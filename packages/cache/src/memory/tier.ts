import { LRUCache } from "lru-cache";
import type { Entry } from "../read/entry.ts";
import type { TagHistory } from "./history.ts";

/** What an entry costs beyond its text: its object, its tags' array, and its places in the list and in an index. */
const OVERHEAD_BYTES = 500;
/** A decoded value takes about this many times the room of its serialised form. */
const DECODED_GROWTH = 2;

/**
 * This process's own copies of what Redis holds, bounded in bytes. It gives out a copy only if the tag history shows
 * that none of its tags has been invalidated since it was loaded.
 */
export class MemoryTier {
  readonly #entries: LRUCache<string, Entry> | undefined;

  constructor(
    private readonly history: TagHistory,
    maxBytes: number,
  ) {
    this.#entries =
      maxBytes > 0 ? new LRUCache({ maxSize: maxBytes, dispose: (entry) => entry.unindex?.() }) : undefined;
  }

  get bytes(): number {
    return this.#entries?.calculatedSize ?? 0;
  }

  get(name: string, now: number): Entry | undefined {
    const entry = this.#entries?.get(name);
    const { history } = this;
    if (!entry || entry.expiresAt <= now || entry.epoch !== history.epoch) return undefined;
    // Its tags need no second look until the next invalidation.
    if (entry.checkedAt !== history.position && !history.isCurrent(entry)) return undefined;
    entry.checkedAt = history.position;
    return entry;
  }

  /** `decoded` says that the entry will also hold its value as an object. */
  set(name: string, entry: Entry, decoded: boolean): void {
    const tagBytes = entry.tags.reduce((sum, tag) => sum + tag.length + 24, 0);
    const size = OVERHEAD_BYTES + name.length + tagBytes + entry.body.length * (decoded ? 1 + DECODED_GROWTH : 1);
    this.#entries?.set(name, entry, { size });
  }
}
