import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { OutgoingHttpHeaders } from "node:http";
import { join } from "node:path";
import type { Cache } from "../cache.ts";
import { CACHE_CONTROL } from "../http/policy.ts";
import { edgeTag, tagHeaders } from "../http/tags.ts";
import type { Entry } from "../read/entry.ts";
import { staleTag } from "../stale-tags.ts";
import { buildShell } from "./build-shells.ts";
import { compressOnce } from "./compressed-pages.ts";
import type { Demand } from "./demand.ts";
import {
  type CacheHandler,
  type CacheHandlerContext,
  type CacheHandlerValue,
  isNested,
  isOnDemand,
  nextNow,
  pathOf,
  pathTag,
  TAGS_HEADER,
} from "./internals.ts";
import { withoutStamps } from "./lineage.ts";
import { type EdgeHeaders, guardPage, holdUntil, responseByHeaders, withEdgeHeaders } from "./responses.ts";
import { RequestScope } from "./scope.ts";
import { bothSpellings, noteCommas, splitTags } from "./tags.ts";
import { storedIn, type Values } from "./values.ts";

type Data = CacheHandlerValue["value"];
type GetContext = Parameters<CacheHandler["get"]>[1];
type SetContext = Parameters<CacheHandler["set"]>[2];

interface Stored extends Pick<CacheHandlerValue, "value" | "cacheControl"> {
  /** Only pages and route handlers have them. */
  edge?: EdgeHeaders;
}

const FOREVER = Number.POSITIVE_INFINITY;
const NO_DEMAND: Demand = {};

/** The kinds whose stored headers Next.js sends. */
const hasHeaders = (data: Data): data is Data & { headers: OutgoingHttpHeaders | undefined } =>
  data?.kind === "APP_PAGE" || data?.kind === "APP_ROUTE";

const unshared = (headers: OutgoingHttpHeaders | undefined) => ({ ...headers, "cache-control": CACHE_CONTROL.private });

/** Next.js's `cacheHandler`, for pages, route handlers, `fetch` and `unstable_cache`. It makes one for each request. */
export function incrementalHandler(
  cache: Cache,
  values: Values,
  { allPagesTag, dev }: { allPagesTag: string; dev: boolean },
): new (
  context: CacheHandlerContext,
) => CacheHandler {
  const allPagesKey = edgeTag(allPagesTag);
  const isShareable = (entry: Entry): boolean => values.context.isFresh() && values.isUntouched(entry);
  let buildId: string | undefined = dev ? randomUUID() : undefined;

  return class IncrementalCacheHandler extends RequestScope {
    readonly #context: CacheHandlerContext;
    /** The page that this handler last gave out or was given. */
    #page: { entry: Entry; edge: EdgeHeaders | undefined; data: Data } | undefined;

    constructor(context: CacheHandlerContext) {
      const { serverDistDir = "", _requestHeaders: headers } = context;
      buildId ??= readFileSync(join(serverDistDir, "../BUILD_ID"), "utf8").trim();
      super(values.stamp(), buildId, headers);
      this.#context = context;
      const response = responseByHeaders(headers);
      if (!response) return;
      guardPage(response, allPagesKey, () => this.#page && isShareable(this.#page.entry) && this.#page.edge);
      compressOnce(response);
    }

    async get(key: string, context: GetContext): Promise<CacheHandlerValue | null> {
      if (context.kind === "FETCH") return this.#getData(key, context);
      await values.gather(this);
      const hit = values.fromMemory(key, NO_DEMAND);
      const shell = hit ? undefined : await buildShell(key, context, this.#context);
      if (shell) return shell;
      const found = hit ? { entry: hit, state: "fresh" } : await values.read(key, NO_DEMAND, this, true);
      if (!found) return null;
      const { entry, state } = found;
      let { value, cacheControl, edge } = storedIn<Stored>(entry);
      if (!hit && hasHeaders(value) && !isShareable(entry))
        value = { ...value, headers: unshared(value.headers) } as Data;
      this.#page = { entry, edge, data: value };
      // Next.js works out from these whether to render again, which has been decided here.
      if (state !== "refresh") return { value, cacheControl, lastModified: nextNow() };
      return { value, cacheControl: { revalidate: 1, expire: undefined }, lastModified: nextNow() - 2000 };
    }

    async #getData(key: string, context: GetContext & { kind: "FETCH" }): Promise<CacheHandlerValue | null> {
      const { tags = [], softTags, revalidate } = context;
      const demand = { tags, softTags, revalidate: revalidate || undefined };
      noteCommas(tags);
      const hit = values.fromMemory(key, demand);
      const found = hit ? { entry: hit, state: "fresh" } : await values.read(key, demand, this, !isNested());
      if (!found) return null;
      const { value } = storedIn<{ value: Data & { revalidate: number } }>(found.entry);
      const ageMs = found.state === "refresh" ? ((revalidate || value.revalidate) + 1) * 1000 : 0;
      return { value, lastModified: nextNow() - ageMs };
    }

    async set(key: string, data: Data, context: SetContext): Promise<void> {
      if (data?.kind === "FETCH") {
        const tags = ("tags" in context && context.tags) || [];
        values.write(key, { value: { value: data }, tags, revalidate: data.revalidate, expire: FOREVER }, this);
        return;
      }
      // After a failed render, Next.js hands back the page that it was given. The lease stays, to space out the tries.
      if (data && data === this.#page?.data) return;
      const cacheControl = "cacheControl" in context ? context.cacheControl : undefined;
      const life = { revalidate: cacheControl?.revalidate || FOREVER, expire: cacheControl?.expire ?? FOREVER };
      if (data?.kind === "IMAGE") {
        // The image optimiser keeps one handler for all requests.
        values.write(key, { value: { value: data, cacheControl }, tags: [], ...life }, this, values.stamp());
        return;
      }
      const ownTag = pathTag(pathOf(key));
      if (isOnDemand(this.#context._requestHeaders)) {
        values.abandon(key, this);
        return cache.invalidate([ownTag]);
      }
      if (cacheControl?.revalidate === 0) return values.abandon(key, this);

      const listed = hasHeaders(data) ? splitTags(String(data.headers?.[TAGS_HEADER] ?? "")) : [];
      const tags = [...new Set([allPagesTag, ownTag, ...listed])];
      const headers = tagHeaders(bothSpellings(withoutStamps(tags)));
      const edge = { "surrogate-key": headers["Surrogate-Key"], "cache-tag": headers["Cache-Tag"] };
      // Next.js sends this very object, also to the requests that have joined this one.
      if (hasHeaders(data)) data.headers = withEdgeHeaders(data.headers, edge);
      const entry = values.write(key, { value: { value: data, cacheControl, edge }, tags, ...life }, this);
      if (hasHeaders(data) && !isShareable(entry)) data.headers = unshared(data.headers);
      this.#page = { entry, edge, data };
    }

    revalidateTag(tags: string | string[], durations?: { expire?: number }): Promise<void> {
      const allowance = durations ? (durations.expire ?? FOREVER) : 0;
      const invalidation = values.outside(() => cache.invalidate([tags].flat().map((tag) => staleTag(tag, allowance))));
      if (this.response) holdUntil(this.response, invalidation);
      return invalidation;
    }

    resetRequestCache(): void {}
  };
}
