import { LRUCache } from "lru-cache";
import type { Entry } from "../read/entry.ts";

/** What an entry costs beyond its text: its object, its tags' array, and its places in the list and in an index. */
const OVERHEAD_BYTES = 500;
/** A decoded value takes about this many times the room of its serialised form. */
const DECODED_GROWTH = 2;
/** No one entry may push out more than this share of the others. */
const LARGEST_SHARE = 0.25;

/** This process's own copies of what Redis holds, bounded in bytes. Whether one may be served is for the fence to say. */
export class MemoryTier {
  readonly #entries: LRUCache<string, Entry> | undefined;

  constructor(maxSize: number) {
    const maxEntrySize = Math.ceil(maxSize * LARGEST_SHARE);
    if (maxSize > 0) this.#entries = new LRUCache({ maxSize, maxEntrySize, dispose: (entry) => entry.unindex?.() });
  }

  get bytes(): number {
    return this.#entries?.calculatedSize ?? 0;
  }

  get(key: string, now: number): Entry | undefined {
    const entry = this.#entries?.get(key);
    return entry && entry.expiresAt > now ? entry : undefined;
  }

  /** `decoded` says that the entry will also hold its value as an object. */
  set(key: string, entry: Entry, decoded: boolean): void {
    const tagBytes = entry.tags.reduce((sum, tag) => sum + tag.length + 24, 0);
    const size = OVERHEAD_BYTES + key.length + tagBytes + entry.body.length * (decoded ? 1 + DECODED_GROWTH : 1);
    this.#entries?.set(key, entry, { size });
  }

  /** The most recently used come first. */
  entries(): Iterable<Entry> {
    return this.#entries?.values() ?? [];
  }
}
