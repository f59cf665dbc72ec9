import { buffer } from "node:stream/consumers";
import type { Entry } from "../read/entry.ts";
import type { Lookup } from "../read/reader.ts";
import { explainRead } from "./explain.ts";
import { nextNow } from "./internals/pages.ts";
import { currentHandler, isNested, type UseCacheEntry, type UseCacheHandler } from "./internals/requests.ts";
import type { OpenPages } from "./live/open-pages.ts";
import { replay } from "./replay.ts";
import { RequestScope } from "./scope.ts";
import { stampTag, withoutStamps } from "./stamp-tags.ts";
import { noteCommas } from "./tags.ts";
import { lookupOf, storedIn, type Values } from "./values.ts";

interface Stored extends Pick<UseCacheEntry, "tags" | "stale" | "revalidate" | "expire"> {
  bytes: Uint8Array;
  /** On this process's clock, and so worked out by its first reader here. */
  timestamp?: number;
}

/** Next.js's `cacheHandlers`, for `'use cache'` and `'use cache: remote'`. */
export function createUseCacheHandler(values: Values, openPages: OpenPages | undefined, dev: boolean): UseCacheHandler {
  const { history, isFresh } = values.context;

  function answer(entry: Entry, lookup: Lookup, isStale: boolean): UseCacheEntry {
    const noteReader = openPages && ((): void => openPages.noteRead(currentHandler(), entry, lookup));
    noteReader?.();
    const stored = storedIn<Stored>(entry);
    const { bytes, tags, stale, revalidate, expire } = stored;
    stored.timestamp ??= nextNow() - (values.outside(values.context.now) - entry.loadedAt) - 1;
    noteCommas(tags);
    return {
      value: replay(bytes, noteReader),
      tags,
      stale,
      expire,
      timestamp: stored.timestamp,
      revalidate: isStale ? -1 : revalidate,
    };
  }

  /** `next dev` answers from a copy of its own. It discards those that are older than this. */
  let lastChange = { ...history.stamp(), at: 0 };
  function devExpiration(): number {
    const hasMoved = lastChange.epoch !== history.epoch || lastChange.position !== history.position;
    if (hasMoved || !isFresh()) lastChange = { ...history.stamp(), at: nextNow() };
    return lastChange.at;
  }

  return {
    async get(key, softTags) {
      const lookup = lookupOf(key, softTags);
      const scope = currentHandler();
      if (scope instanceof RequestScope) await values.afterOtherRequests(scope);
      const hit = values.fromMemory(lookup);
      const found = hit ?? (scope instanceof RequestScope ? await values.read(lookup, scope, !isNested()) : undefined);
      explainRead(scope, key, () => `'use cache' ${key}`, found);
      if (hit) return answer(hit.entry, lookup, false);
      if (!found) return undefined;
      const { entry, state } = found;
      const result = answer(entry, lookup, state !== "fresh");
      return values.isCurrent(entry, lookup) ? result : { ...result, tags: [...result.tags, stampTag(entry)] };
    },

    async set(key, pending) {
      const scope = currentHandler();
      if (!(scope instanceof RequestScope)) return;
      const result = await pending.catch(() => undefined);
      const bytes = result && (await buffer(result.value as never).catch(() => undefined));
      // Those who have joined this call read this very array once the `set` has ended. `checkNext` makes sure of that.
      result?.tags.push(stampTag(scope.began));
      if (!result || !bytes || result.expire <= 0) return values.abandon(key, scope);
      const { tags, stale, revalidate, expire, timestamp } = result;
      const value: Stored = { bytes, tags: withoutStamps(tags), stale, revalidate, expire };
      noteCommas(tags);
      const entry = values.write(key, { value, tags, revalidate, expire, ageMs: nextNow() - timestamp }, scope);
      openPages?.noteSharedLoad(entry);
    },

    // The process follows the feed all the time, so there is nothing to fetch.
    refreshTags: async () => void (dev && devExpiration()),
    getExpiration: async () => (dev ? devExpiration() : Number.POSITIVE_INFINITY),
    // Next.js gives the same tags to `cacheHandler`, which invalidates values of every kind.
    updateTags: async () => {},
  };
}
