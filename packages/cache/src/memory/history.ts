import { hash } from "node:crypto";
import { EVERYTHING, PATH_TAG_PREFIX } from "../config.ts";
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
  /** The last position in it, and the last at which a path was invalidated. */
  last = 0;
  lastPath = 0;

  add(text: string, position: number): void {
    const { tag = text, until } = parseStaleTag(text) ?? {};
    if (!(until === undefined ? this.hard : this.soft).has(tag)) this.bytes += tag.length + BYTES_A_TAG;
    if (until === undefined) this.hard.set(tag, position);
    else this.soft.set(tag, { position, until });
    this.last = position;
    if (tag.startsWith(PATH_TAG_PREFIX)) this.lastPath = position;
  }
}

/** When each tag was last invalidated, as far as this process has followed the feed. */
export class TagHistory implements Stamp {
  epoch = "";
  /** When this process first saw the epoch, on `performance.now()`. */
  epochSeenAt = 0;
  position = 0;
  /** Called while the history still knows the invalidations that it is about to drop. */
  beforeForgetting = (): void => {};
  /** Nothing is known about the invalidations up to here, so every tag counts as changed then. */
  #floor = 0;
  /** The same for paths. Readers bring those tags, so no value is checked against them ahead of time. */
  #pathFloor = 0;
  #recent = new Generation();
  #older = new Generation();

  stamp(): Stamp {
    return { epoch: this.epoch, position: this.position };
  }

  /** The epoch changes with the feed in Redis, and with the epoch that the database keeps. */
  setEpoch(feed: string, database: string): void {
    const epoch = hash("sha256", `${feed} ${database}`).slice(0, 12);
    if (epoch !== this.epoch) Object.assign(this, { epoch, epochSeenAt: performance.now() });
  }

  /** Goes on from `position`, and treats every tag as invalidated there, and every path at `lastPath`. */
  skipTo(position: number, lastPath = position): void {
    this.position = this.#floor = position;
    this.#pathFloor = lastPath;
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
    this.beforeForgetting();
    this.#floor = Math.max(this.#floor, this.#older.last);
    this.#pathFloor = Math.max(this.#pathFloor, this.#older.lastPath);
    this.#older = this.#recent;
    this.#recent = new Generation();
  }

  /**
   * The position of the latest invalidation that may have touched the tag. With `staleAt`, a soft one counts only if
   * its allowance has run out by that time.
   */
  lastChangeOf(tag: string, staleAt = Number.POSITIVE_INFINITY): number {
    const floor = tag.startsWith(PATH_TAG_PREFIX) ? this.#pathFloor : this.#floor;
    const hard = this.#recent.hard.get(tag) ?? this.#older.hard.get(tag) ?? floor;
    const soft = this.#recent.soft.get(tag) ?? this.#older.soft.get(tag);
    return soft && soft.until <= staleAt ? Math.max(hard, soft.position) : hard;
  }

  lastChange(tags: readonly string[], staleAt?: number): number {
    // Even a value with no tags ends when everything is invalidated.
    let last = tags.length > 0 ? 0 : this.#floor;
    for (const tag of tags) last = Math.max(last, this.lastChangeOf(tag, staleAt));
    return last;
  }
}
