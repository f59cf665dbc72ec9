import { hash } from "node:crypto";
import { EVERYTHING } from "../config.ts";

/** A place in the sequence of invalidations. A value's stamp is the place that its process had reached before the load. */
export interface Stamp {
  /** Positions compare only within one epoch. Values from any other epoch are misses. */
  epoch: string;
  position: number;
}

/** The history keeps two generations of tags, each of about this size. When the newer fills, the older is dropped. */
const GENERATION_BYTES = 8_000_000;
const BYTES_A_TAG = 64;

/**
 * When each tag was last invalidated, as far as this process has followed the feed. Every cached value is judged here,
 * whether it comes from memory or from Redis, so an invalidation never has to find the values that carry its tag.
 */
export class TagHistory implements Stamp {
  epoch = "";
  /** When this process first saw the epoch, on `performance.now()`. */
  epochSeenAt = 0;
  position = 0;
  /** Nothing is known about the invalidations up to here, so older values are misses. */
  #floor = 0;
  #recent = new Map<string, number>();
  #recentBytes = 0;
  #older = new Map<string, number>();
  #olderUntil = 0;

  /** The epoch changes with the feed in Redis, and with the epoch that the database keeps. */
  setEpoch(feed: string, database: string): void {
    const epoch = hash("sha256", `${feed} ${database}`).slice(0, 12);
    if (epoch !== this.epoch) Object.assign(this, { epoch, epochSeenAt: performance.now() });
  }

  /** Goes on from `position`, and treats every tag as invalidated there. */
  skipTo(position: number): void {
    this.position = this.#floor = this.#olderUntil = position;
    this.#recent = new Map();
    this.#older = new Map();
    this.#recentBytes = 0;
  }

  /** Takes the next invalidation of the sequence. */
  record(tags: readonly string[]): void {
    const position = ++this.position;
    if (tags.includes(EVERYTHING)) {
      this.skipTo(position);
      return;
    }
    for (const tag of tags) {
      if (!this.#recent.has(tag)) this.#recentBytes += tag.length + BYTES_A_TAG;
      this.#recent.set(tag, position);
    }
    if (this.#recentBytes < GENERATION_BYTES) return;
    this.#floor = this.#olderUntil;
    this.#older = this.#recent;
    this.#olderUntil = position;
    this.#recent = new Map();
    this.#recentBytes = 0;
  }

  /** The position of the latest invalidation that may have touched any of the tags. */
  lastChange(tags: readonly string[]): number {
    let last = this.#floor;
    for (const tag of tags) last = Math.max(last, this.#recent.get(tag) ?? this.#older.get(tag) ?? 0);
    return last;
  }

  /** Whether none of the value's tags has been invalidated since its load began. */
  isCurrent({ epoch, position, tags }: Stamp & { tags: readonly string[] }): boolean {
    return epoch === this.epoch && (position >= this.position || position >= this.lastChange(tags));
  }
}
