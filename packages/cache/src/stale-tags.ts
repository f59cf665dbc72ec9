// A soft invalidation lets a value be served while it is loaded again. It travels in the feed as an ordinary tag,
// `~stale<time>:<tag>`, where the time is when that allowance ends.
const STALE_TAG = /^~stale(\d+):(.*)/s;

export const staleTag = (tag: string, until: number): string =>
  `~stale${Math.floor(Math.min(until, Number.MAX_SAFE_INTEGER))}:${tag}`;

export function parseStaleTag(text: string): { tag: string; until: number } | undefined {
  const [, until, tag] = STALE_TAG.exec(text) ?? [];
  return tag === undefined ? undefined : { tag, until: Number(until) };
}

/** An edge knows only the tag itself. */
export const plainTag = (tag: string): string => parseStaleTag(tag)?.tag ?? tag;
