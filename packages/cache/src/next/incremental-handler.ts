import type { Entry } from "../read/entry.ts";
import { explainRead } from "./explain.ts";
import {
  announceLifetime,
  type CacheControl,
  type CacheHandler,
  type CacheHandlerContext,
  type CacheHandlerValue,
  type Data,
  EXPIRED,
  type GetContext,
  isShell,
  nextNow,
  pathOf,
  pathTag,
  type SetContext,
} from "./internals/pages.ts";
import { isNested, renderAfterMiss } from "./internals/requests.ts";
import type { PageHeaders } from "./page-headers.ts";
import type { Parts } from "./parts.ts";
import type { Prerendered } from "./prerendered.ts";
import { holdUntil, responseByHeaders } from "./responses.ts";
import { RequestScope } from "./scope.ts";
import { withoutStamps } from "./stamp-tags.ts";
import { hasHeaders, listedTags, noteCommas } from "./tags.ts";
import { enterPage, inheritFromData, tagData, tagsOfPage } from "./tracking.ts";
import { lookupOf, storedIn } from "./values.ts";

interface Page {
  value: Data;
  cacheControl: CacheControl | undefined;
  isFromBuild?: boolean;
}

const FOREVER = Number.POSITIVE_INFINITY;
/** Anyone can make up URLs, so a page that says "not found" is kept only briefly. */
const NOT_FOUND_SECONDS = 60;

const isNotFound = (data: Data): boolean => !data || ("status" in data && data.status === 404);

/** Next.js works out from a page's age whether to render it again, which has been decided here. */
function answer(key: string, { value, cacheControl }: Page, shouldRefresh: boolean): CacheHandlerValue {
  if (value?.kind === "IMAGE") return { value, lastModified: shouldRefresh ? 1 : Date.now() };
  let ageMs = 0;
  if (shouldRefresh) {
    const revalidate = cacheControl?.revalidate || 1;
    const expire = Number(cacheControl?.expire) > revalidate ? cacheControl?.expire : undefined;
    [cacheControl, ageMs] = [{ revalidate, expire }, revalidate * 1000 + 1];
  }
  if (cacheControl) announceLifetime(key, cacheControl);
  return { value, cacheControl, lastModified: nextNow() - ageMs };
}

/** Next.js's `cacheHandler`, for pages, route handlers, `fetch` and `unstable_cache`. It makes one for each request. */
export function incrementalHandler(
  { values, openPages, outage, allPagesTag, revalidate }: Parts,
  pageHeaders: PageHeaders,
  /** Absent under `next dev`. */
  prerendered: Prerendered | undefined,
): new (
  context: CacheHandlerContext,
) => CacheHandler {
  return class IncrementalCacheHandler extends RequestScope {
    readonly #context: CacheHandlerContext;
    /** The page that this handler last gave out. */
    #given: Data = null;

    constructor(context: CacheHandlerContext) {
      super(values.context.history.stamp(), context._requestHeaders);
      this.#context = context;
      const response = responseByHeaders(context._requestHeaders);
      if (response) pageHeaders.guard(response);
    }

    async get(key: string, context: GetContext): Promise<CacheHandlerValue | null> {
      if (context.kind === "FETCH") return this.#getData(key, context);
      if (context.kind === "PAGES") enterPage(key, values.context.tracker);
      await values.afterOtherRequests(this);
      const lookup = lookupOf(key);
      const hit = values.fromMemory(lookup);
      const found = hit ?? (await values.read(lookup, this, true));
      explainRead(this, key, () => `the page ${pathOf(key)}`, found);
      if (!found) return context.kind === "IMAGE" ? null : this.#getFromBuild(key, context);
      const page = storedIn<Page>(found.entry);
      if (!hit && !page.isFromBuild) prerendered?.markReplaced(key);
      return this.#give(key, page, found.entry, found.state === "refresh");
    }

    #give(key: string, page: Page, entry: Entry | undefined, shouldRefresh: boolean): CacheHandlerValue {
      const value = this.#send(page.value, entry);
      this.#given = value;
      return answer(key, { ...page, value }, shouldRefresh);
    }

    #send(data: Data, entry: Entry | undefined): Data {
      if (entry) openPages?.noteRead(this, entry);
      return pageHeaders.add(this.response, data, entry);
    }

    /** Answers a miss with the build's page, if that still holds. Null tells Next.js to render. */
    async #getFromBuild(key: string, context: GetContext): Promise<CacheHandlerValue | null> {
      if (!prerendered?.output.has(key)) return null;
      const built = await values.outside(() => prerendered.get(key, context, this.#context));
      if (built?.isConfirmed) {
        const { value, cacheControl, ageMs } = built;
        const isDue = ageMs >= (cacheControl?.revalidate || FOREVER) * 1000;
        const page = { value, cacheControl, isFromBuild: true };
        const entry = isDue ? undefined : this.#store(key, page, cacheControl?.revalidate ? ageMs : 0);
        return this.#give(key, page, entry, isDue);
      }
      if (built && outage.mark(this.response)) {
        values.abandon(key, this);
        return this.#give(key, built, undefined, false);
      }
      if (prerendered.output.isNotFound(key)) {
        this.#send(null, undefined);
        return { value: null, lastModified: EXPIRED };
      }
      if (context.kind === "APP_PAGE" && !isShell(key) && this.response) renderAfterMiss(this.response);
      return null;
    }

    async #getData(key: string, context: GetContext & { kind: "FETCH" }): Promise<CacheHandlerValue | null> {
      const { tags = [], softTags = [], revalidate } = context;
      const lookup = lookupOf(key, [...tags, ...softTags], revalidate);
      noteCommas(tags);
      const found = values.fromMemory(lookup) ?? (await values.read(lookup, this, !isNested()));
      explainRead(this, key, () => context.fetchUrl ?? key, found);
      if (!found) return null;
      openPages?.noteRead(this, found.entry, lookup);
      const { value } = storedIn<{ value: Data & { revalidate: number } }>(found.entry);
      inheritFromData(value);
      const ageMs = found.state === "refresh" ? ((revalidate || value.revalidate) + 1) * 1000 : 0;
      return { value, lastModified: nextNow() - ageMs };
    }

    async set(key: string, data: Data, context: SetContext): Promise<void> {
      if (data?.kind === "FETCH") {
        const tags = [...(("tags" in context && context.tags) || []), ...tagData(data)];
        const entry = values.write(
          key,
          { value: { value: data }, tags, revalidate: data.revalidate, expire: FOREVER },
          this,
        );
        return openPages?.noteRead(this, entry);
      }
      // After a failed render, Next.js hands back the page that it was given. The lease stays, to space out the tries.
      if (data && data === this.#given) return;
      const page = { value: data, cacheControl: "cacheControl" in context ? context.cacheControl : undefined };
      if (data?.kind === "IMAGE") {
        // The image optimiser keeps one handler for all requests.
        values.write(key, { value: page, tags: [], ...lifeOf(page) }, this, values.context.history.stamp());
        return;
      }
      if (prerendered?.output.isOnDemand(this.#context)) {
        values.abandon(key, this);
        return this.revalidateTag(pathTag(pathOf(key)));
      }
      if (page.cacheControl?.revalidate === 0) return values.abandon(key, this);
      prerendered?.markReplaced(key);
      const entry = this.#store(key, page, 0, hasHeaders(data) ? [] : tagsOfPage(key));
      // Next.js sends this very object, also to the requests that have joined this one.
      Object.assign(data ?? {}, this.#send(data, entry));
    }

    #store(key: string, page: Page, ageMs = 0, derived: string[] = []): Entry {
      // A shell from the build is served without the data whose queries marked it as uncacheable.
      const listed = page.isFromBuild ? withoutStamps(listedTags(page.value)) : listedTags(page.value);
      const tags = [...new Set([allPagesTag, pathTag(pathOf(key)), ...listed, ...derived])];
      const { revalidate, expire } = lifeOf(page);
      const isTentative = !page.isFromBuild && isNotFound(page.value);
      const life = { revalidate, expire: isTentative ? Math.min(expire, NOT_FOUND_SECONDS) : expire };
      return values.write(key, { value: page, tags, ...life, ageMs, isTentative }, this);
    }

    revalidateTag(tags: string | string[], durations?: { expire?: number }): Promise<void> {
      const invalidation = values.outside(() => revalidate([tags].flat(), durations));
      if (this.response) holdUntil(this.response, invalidation);
      return invalidation;
    }

    resetRequestCache(): void {}
  };
}

function lifeOf({ cacheControl }: Page): { revalidate: number; expire: number } {
  return { revalidate: cacheControl?.revalidate || FOREVER, expire: cacheControl?.expire ?? FOREVER };
}
