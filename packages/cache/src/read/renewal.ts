import { isCurrent } from "./fence.ts";
import type { Context } from "./reader.ts";

/** How many of its most recently read values a process vouches for in Redis, each time that the feed has moved far on. */
const RENEWED_IN_REDIS = 10_000;

/** Checks every value in memory against the invalidations that this process is about to forget. */
export function renewInMemory({ memory, history }: Context): void {
  for (const entry of memory.entries()) isCurrent(history, entry);
}

/** Tells Redis which values are still current, for the processes that will start after the feed has been trimmed. */
export function renewInRedis({ memory, history, store }: Context): Promise<void> {
  const current = [];
  for (const entry of memory.entries()) if (isCurrent(history, entry) && current.push(entry) >= RENEWED_IN_REDIS) break;
  return store.renew(current);
}
