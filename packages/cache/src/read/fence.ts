// The fence: a value is served only if none of its tags has been invalidated since its load began. Every cached value
// is judged here, whether it comes from memory or from Redis, so an invalidation never has to find the values it ends.
import type { Stamp, TagHistory } from "../memory/history.ts";
import type { Entry } from "./entry.ts";

/** What a reader brings to the judgement. */
export interface Standpoint {
  /** Tags of its own, such as its route's, which the value need not carry. */
  tags?: readonly string[];
  /** Where its read began. It ignores later invalidations, or a tag that kept changing could make it load for ever. */
  start?: Stamp;
  /** The present time, if it accepts a value that a soft invalidation still allows. */
  staleAt?: number;
}

type Judged = Pick<Entry, "epoch" | "position" | "checkedAt" | "tags">;

const ANYONE: Standpoint = {};

export function isCurrent(history: TagHistory, value: Judged, reader: Standpoint = ANYONE): boolean {
  if (value.epoch !== history.epoch) return false;
  const upTo = reader.start?.epoch === history.epoch ? reader.start.position : history.position;
  if (value.position >= upTo) return true;
  if (value.checkedAt < upTo) {
    // A value that is untouched takes the present position, so it does not age out of the history while it is read.
    if (value.checkedAt >= history.lastChange(value.tags)) value.checkedAt = history.position;
    else if (value.checkedAt < history.lastChange(value.tags, reader.staleAt)) return false;
  }
  if (!reader.tags) return true;
  return reader.tags.every(
    (tag) => value.position >= history.lastChangeOf(tag, reader.staleAt) || value.tags.includes(tag),
  );
}

/** The same rule, as a position for Redis: a value or a lease from before it is not worth fetching or waiting for. */
export function oldestUsable(history: TagHistory, tags: readonly string[], start: Stamp): number {
  return Math.min(history.lastChange(tags), start.position);
}
