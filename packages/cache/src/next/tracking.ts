// Gives the tags of tracked queries to whatever Next.js is making: a page, a route handler's answer, a `'use cache'`
// value, an `unstable_cache` value or a page of the Pages Router.
import { setImmediate } from "node:timers";
import { currentReads, inherit, Reads, shared } from "../track/reads.ts";
import { UNCACHEABLE } from "../track/tags.ts";
import type { Tracker } from "../track/tracker.ts";
import {
  type CacheHandlerValue,
  type Data,
  FileSystemCache,
  type GetContext,
  type SetContext,
} from "./internals/pages.ts";
import { currentHandler } from "./internals/requests.ts";
import {
  aroundUnits,
  currentUnit,
  currentWork,
  isUnstableCache,
  observeDataReads,
  observeUseCacheCalls,
  outsideRequest,
  refreshRouter,
  takesTags,
  unstableCacheData,
  type WorkUnit,
} from "./internals/work-units.ts";
import { holdUntil } from "./responses.ts";
import { RequestScope } from "./scope.ts";
import { watchSharedPromises } from "./shared-promises.ts";

/** An `unstable_cache` value keeps its tags under this name, because a hit runs no query. */
const TAGS_FIELD = "cho-pho-cache-tags";

const readsByUnit = new WeakMap<WorkUnit, Reads>();
/** The `unstable_cache` results that have just been made. Next.js stores each before the next task. */
const justMade = new Set<{ json: string | undefined; tags: string[] }>();
const pageKeys = new WeakMap<Reads, string>();

const REQUEST_TAGS = Symbol("tags");

function requestTags(): Set<string> | undefined {
  const work: { [REQUEST_TAGS]?: Set<string> } | undefined = currentWork();
  if (work) work[REQUEST_TAGS] ??= new Set();
  return work?.[REQUEST_TAGS];
}

/** Next.js gives an `unstable_cache` none of the tags of a `'use cache'` in it. The inner value is cached anyway. */
function noteUseCacheCall(): void {
  if (!shared.isUsed) return;
  const unit = currentUnit();
  requestTags()?.add(UNCACHEABLE);
  if (unit && isUnstableCache(unit)) inherit([UNCACHEABLE]);
}

/** `onPagesQuery` is for a build, where a query outside of the App Router may be that of any `getStaticProps`. */
export function trackInNext(tracker: Tracker | undefined, onPagesQuery?: () => void): void {
  const outsideAppRouter = onPagesQuery && new Reads(undefined, onPagesQuery);

  function readsOf(unit: WorkUnit): Reads | undefined {
    if (!takesTags(unit) && !isUnstableCache(unit)) return undefined;
    const addToUnit = (tag: string): void => {
      unit.tags ??= [];
      unit.tags.push(tag);
    };
    const reads = readsByUnit.get(unit) ?? new Reads(tracker, takesTags(unit) ? addToUnit : undefined);
    readsByUnit.set(unit, reads);
    return reads;
  }

  function readsIn(unit: WorkUnit | undefined, collected: Reads | undefined): Reads | undefined {
    if (collected && collected.unit === unit) return collected;
    return unit ? readsOf(unit) : currentWork() ? undefined : outsideAppRouter;
  }

  function makeUnstableCacheValue(unit: WorkUnit, run: () => unknown, outer: WorkUnit | undefined): Promise<unknown> {
    const reads = readsOf(unit) as Reads;
    // It comes before the first promise, which would otherwise seem to be somebody else's.
    const hasShared = shared.isUsed ? watchSharedPromises(unit, outer) : undefined;
    async function make(): Promise<unknown> {
      try {
        // An ORM's query is sent only when it is awaited, which Next.js would do outside of the unit.
        const result = await run();
        if (hasShared?.()) reads.add([...(requestTags() ?? [])]);
        if (reads.tags.size > 0) {
          const made = { json: JSON.stringify(result), tags: [...reads.tags] };
          justMade.add(made);
          setImmediate(() => justMade.delete(made));
        }
        return result;
      } finally {
        hasShared?.();
        readsIn(outer, shared.storage.getStore())?.add(reads.tags);
      }
    }
    return make();
  }

  shared.framework = {
    isBuilding: onPagesQuery !== undefined,
    unit: currentUnit,
    detach: outsideRequest,
    onWrite: refreshRouter,
    requestTags,
    current: (collected) => readsIn(currentUnit(), collected),
    holdResponse(settled) {
      const handler = currentHandler();
      const response = handler instanceof RequestScope ? handler.response : undefined;
      if (response) holdUntil(response, settled);
      return response?.headersSent === false;
    },
  };
  aroundUnits((unit, run, outer) => {
    observeDataReads(inheritFromData);
    observeUseCacheCalls(noteUseCacheCall);
    // A unit that begins now was not woken by the result that is being handed out.
    if (shared.lender) readsOf(unit);
    if (!isUnstableCache(unit)) return run();
    return makeUnstableCacheValue(unit, run, outer);
  });
}

/** The derived tags of data that Next.js is storing. Results with the same JSON get each other's too. */
export function tagData(data: Data): string[] {
  const stored = unstableCacheData(data);
  const tags = [...justMade].flatMap((made) => (stored && made.json === stored.body ? made.tags : []));
  if (stored && tags.length > 0) stored.headers[TAGS_FIELD] = JSON.stringify(tags);
  return tags;
}

/** Says that the value which is being made uses this cached data. */
export function inheritFromData(data: Data | undefined): void {
  const tags = unstableCacheData(data)?.headers[TAGS_FIELD];
  if (tags) (currentReads() ?? new Reads()).add(JSON.parse(tags));
}

/**
 * The Pages Router has no units. It renders a page in the continuation of the `get` that missed, so this, called in
 * that `get`, collects the render's tags.
 */
export function enterPage(key: string, tracker: Tracker | undefined): void {
  if (!shared.isUsed) return;
  const reads = new Reads(tracker);
  pageKeys.set(reads, key);
  shared.storage.enterWith(reads);
}

export function tagsOfPage(key: string): string[] {
  const reads = shared.storage.getStore();
  if (reads && pageKeys.get(reads) === key) return [...reads.tags];
  return shared.isUsed ? [UNCACHEABLE] : [];
}

/** Next.js's own handler, for a build. There every query gives the tag `UNCACHEABLE`, so its page is rendered again. */
export class TrackingFileSystemCache extends FileSystemCache {
  override async get(key: string, context: GetContext): Promise<CacheHandlerValue | null> {
    const found = await super.get(key, context);
    inheritFromData(found?.value);
    // It may be left from a build that had no `track`.
    if (unstableCacheData(found?.value)) inherit([UNCACHEABLE]);
    return found;
  }

  override set(key: string, data: Data, context: SetContext): Promise<void> {
    tagData(data);
    return super.set(key, data, context);
  }
}
