import type { Activity } from "./activity.ts";
import type { Log } from "./options.ts";
import type { Purger } from "./purge/purger.ts";
import type { Feed } from "./redis/feed.ts";
import type { Trust } from "./trust.ts";

/** Wake-up messages can be lost, so the poll is what the promise of freshness rests on. */
export const POLL_MS = 100;

/** More tags than this at once become one invalidation of everything. */
export const MAX_TAGS = 150_000;

/** Carries invalidations to the feed and on to the edges. Each round that succeeds renews this process's `Trust`. */
export interface Invalidator {
  /** Resolves when the first round has ended, well or badly. */
  started: Promise<unknown>;
  /** Runs a round now. */
  catchUp(): Promise<unknown>;
  invalidate(tags: readonly string[]): Promise<void>;
  /** Resolves once no process can serve a value that a commit before this call made stale. */
  settle(): Promise<void>;
  stop(): Promise<void>;
}

export interface InvalidatorParts {
  feed: Feed;
  trust: Trust;
  purger: Purger;
  activity: Activity;
  log: Log;
}

/** An invalidation could not be recorded, so other processes may go on serving the old value. */
export class InvalidationFailed extends Error {
  readonly code = "CACHE_INVALIDATION_FAILED";
}
