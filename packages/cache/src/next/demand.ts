import type { Stamp, TagHistory } from "../memory/history.ts";
import type { Entry } from "../read/entry.ts";
import { bothSpellings } from "./tags.ts";

/** What a reader asks of a value, beyond the value's own tags. */
export interface Demand {
  /** The tags of the reading route. */
  softTags?: readonly string[];
  /** The tags that this `fetch` names, which another with the same key may not. */
  tags?: readonly string[];
  /** Seconds after which this reader wants the value loaded again, in place of the value's own. */
  revalidate?: number;
}

export const tagsOf = (entry: Entry | undefined, { tags = [], softTags = [] }: Demand): string[] => [
  ...(entry?.tags ?? []),
  ...bothSpellings([...tags, ...softTags]),
];

export function isDue(entry: Entry, { revalidate }: Demand, now: number): boolean {
  return now >= (revalidate ? entry.loadedAt + revalidate * 1000 : entry.expiresAt - entry.refreshWindow);
}

/** Whether no invalidation, hard or soft, has named the entry's tags or the reader's since its load began. */
export type IsUntouched = (entry: Entry, demand?: Demand) => boolean;

export function untouchedIn(history: TagHistory): IsUntouched {
  // A list of tags needs no second look until the next invalidation. A request's reads share one list of soft tags.
  const touches = new WeakMap<readonly string[], Stamp & { last: number }>();

  function lastTouch(tags: readonly string[] | undefined): number {
    if (!tags) return 0;
    const { epoch, position } = history;
    let known = touches.get(tags);
    if (known?.position !== position || known.epoch !== epoch) {
      known = { epoch, position, last: history.lastChange(bothSpellings(tags), Number.POSITIVE_INFINITY) };
      touches.set(tags, known);
    }
    return known.last;
  }

  return ({ epoch, position, tags }, demand) => {
    if (epoch !== history.epoch) return false;
    if (position >= history.position) return true;
    return position >= Math.max(lastTouch(tags), lastTouch(demand?.softTags), lastTouch(demand?.tags));
  };
}
