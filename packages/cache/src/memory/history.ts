import { hash } from "node:crypto";
import { EVERYTHING } from "../config.ts";
import { parseStaleTag } from "../stale-tags.ts";

/** A place in the sequence of invalidations. A value's stamp is the place that its process had reached before the load. */
export interface Stamp {
  /** Positions compare only within one epoch. Values from any other epoch are misses. */
  epoch: string;
  position: number;
}

/** The history keeps two generations of tags, each of about this size. When the newer fills, the older is dropped. */
const GENERATION_BYTES = 8_000_000;
const BYTES_A_TAG = 64;

class Generation {
  /** The position of each tag's latest invalidation. */
  readonly hard = new Map<string, number>();
  /** The same for soft invalidations, with the time until which they let old values be served. */
  readonly soft = new Map<string, { position: number; until: number }>();
  bytes = 0;

  add(tag: string, position: number): void {
    const stale = parseStaleTag(tag);
    if (!(stale ? this.soft.has(stale.tag) : this.hard.has(tag))) this.bytes += tag.length + BYTES_A_TAG;
    if (stale) this.soft.set(stale.tag, { position, until: stale.until });
    else this.hard.set(tag, position);
  }
}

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
  #recent = new Generation();
  #older = new Generation();
  #olderUntil = 0;

  /** The epoch changes with the feed in Redis, and with the epoch that the database keeps. */
  setEpoch(feed: string, database: string): void {
    const epoch = hash("sha256", `${feed} ${database}`).slice(0, 12);
    if (epoch !== this.epoch) Object.assign(this, { epoch, epochSeenAt: performance.now() });
  }

  /** Goes on from `position`, and treats every tag as invalidated there. */
  skipTo(position: number): void {
    this.position = this.#floor = this.#olderUntil = position;
    this.#recent = new Generation();
    this.#older = new Generation();
  }

  /** Takes the next invalidation of the sequence. */
  record(tags: readonly string[]): void {
    const position = ++this.position;
    if (tags.includes(EVERYTHING)) {
      this.skipTo(position);
      return;
    }
    for (const tag of tags) this.#recent.add(tag, position);
    if (this.#recent.bytes < GENERATION_BYTES) return;
    this.#floor = this.#olderUntil;
    this.#older = this.#recent;
    this.#olderUntil = position;
    this.#recent = new Generation();
  }

  /**
   * The position of the latest invalidation that may have touched any of the tags. A soft one counts if its allowance
   * has run out by `time`: so none does by default, and all do at `Infinity`.
   */
  lastChange(tags: readonly string[], time = 0): number {
    const [recent, older] = [this.#recent, this.#older];
    let last = this.#floor;
    for (const tag of tags) {
      last = Math.max(last, recent.hard.get(tag) ?? older.hard.get(tag) ?? 0);
      const soft = time ? (recent.soft.get(tag) ?? older.soft.get(tag)) : undefined;
      if (soft && soft.until <= time) last = Math.max(last, soft.position);
    }
    return last;
  }

  /** Whether none of the value's tags has been invalidated since its load began. */
  isCurrent({ epoch, position, tags }: Stamp & { tags: readonly string[] }, time = 0): boolean {
    return epoch === this.epoch && (position >= this.position || position >= this.lastChange(tags, time));
  }
}
