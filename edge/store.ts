import { LRUCache } from "lru-cache";
import { type Entry, variantOf } from "./entry";
import type { Fields } from "./headers";

/** Roughly what the objects around an entry's bytes take, and what each tag takes in the index. */
const ENTRY_BYTES = 1500;
const TAG_BYTES = 80;

/**
 * Holds entries up to a size in bytes, and evicts the least recently used. An expired entry stays, so that its ETag can
 * be revalidated.
 */
export class Store {
  readonly #keysByTag = new Map<string, Set<string>>();
  readonly #entries: LRUCache<string, Entry>;

  constructor(bytes: number) {
    this.#entries = new LRUCache({
      maxSize: Math.ceil(bytes),
      sizeCalculation: ({ head, body, tags }, key) =>
        ENTRY_BYTES + key.length + head.join("").length + body.length + tags.length * TAG_BYTES,
      dispose: (entry, key) => this.#unindex(key, entry),
    });
  }

  /** A URL's first variant is stored under the URL itself, and says which fields tell the others apart. */
  #keyOf(url: string, request: Fields): string {
    const first = this.#entries.get(url);
    if (!first) return url;
    const variant = variantOf(first.vary, request);
    return variant === first.variant ? url : url + variant;
  }

  get(url: string, request: Fields): Entry | undefined {
    const entry = this.#entries.get(this.#keyOf(url, request));
    return entry && variantOf(entry.vary, request) === entry.variant ? entry : undefined;
  }

  /** Says whether the entry was stored: one larger than the whole bound is not. */
  set(url: string, request: Fields, entry: Entry): boolean {
    const key = this.#keyOf(url, request);
    if (!this.#entries.set(key, entry).has(key)) return false;
    for (const tag of entry.tags) this.#keysByTag.set(tag, (this.#keysByTag.get(tag) ?? new Set()).add(key));
    return true;
  }

  delete(url: string, request: Fields): void {
    this.#entries.delete(this.#keyOf(url, request));
  }

  /** Returns how many entries were removed. */
  purge(tags: Iterable<string>): number {
    const before = this.#entries.size;
    for (const tag of tags) for (const key of this.#keysByTag.get(tag) ?? []) this.#entries.delete(key);
    return before - this.#entries.size;
  }

  #unindex(key: string, { tags }: Entry): void {
    for (const tag of tags) {
      const keys = this.#keysByTag.get(tag);
      if (keys?.delete(key) && keys.size === 0) this.#keysByTag.delete(tag);
    }
  }
}
