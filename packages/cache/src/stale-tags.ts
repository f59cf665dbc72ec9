/**
 * A soft invalidation lets a value be served while it is loaded again. It travels in the feed as an ordinary tag,
 * `~stale<seconds>:<tag>`. There are only these few allowances, so that a reader can look up each of them.
 */
export const STALE_SECONDS = [604_800, 86_400, 3600, 60];

/** The tag that lets values be served stale for `seconds`, rounded down. Under a minute, it is the plain tag. */
export function staleTag(tag: string, seconds: number): string {
  const allowance = STALE_SECONDS.find((each) => each <= seconds);
  return allowance ? `~stale${allowance}:${tag}` : tag;
}

/** An edge knows only the tag itself. */
export const plainTag = (tag: string): string => tag.replace(/^~stale\d+:/, "");
