// Everything that the handlers take from Next.js beyond its documented interface is in this file.
import type { IncomingMessage, ServerResponse } from "node:http";
import { workAsyncStorage } from "next/dist/server/app-render/work-async-storage.external.js";
import {
  willConsumerServerCache,
  workUnitAsyncStorage,
} from "next/dist/server/app-render/work-unit-async-storage.external.js";
import fileSystemCache from "next/dist/server/lib/incremental-cache/file-system-cache.js";
import type { CacheHandler, CacheHandlerContext } from "next/dist/server/lib/incremental-cache/index.js";

export { createDefaultCacheHandler as builtInUseCacheHandler } from "next/dist/server/lib/cache-handlers/default.js";
export type {
  CacheEntry as UseCacheEntry,
  CacheHandler as UseCacheHandler,
} from "next/dist/server/lib/cache-handlers/types.js";
export type { CacheHandlerValue } from "next/dist/server/lib/incremental-cache/index.js";
export type { CacheHandler, CacheHandlerContext };

/** Node.js gives a CommonJS module's exports as its default. */
export const FileSystemCache = (
  fileSystemCache as unknown as { default: new (context: CacheHandlerContext) => CacheHandler }
).default;

interface IncrementalCache {
  cacheHandler?: unknown;
  previewProps?: { previewModeId: string };
}

const REQUEST_META = Symbol.for("NextInternalRequestMeta");

/** Next.js makes a `cacheHandler` for each request. This is the one of the request that is being rendered. */
export const currentHandler = (): unknown => workAsyncStorage.getStore()?.incrementalCache?.cacheHandler;

export const handlerOf = (request: IncomingMessage): unknown =>
  (request as { [REQUEST_META]?: { incrementalCache?: IncrementalCache } })[REQUEST_META]?.incrementalCache
    ?.cacheHandler;

/** Whether the value that is being read will become part of another cached value. */
export const isNested = (): boolean => willConsumerServerCache(workUnitAsyncStorage.getStore());

/** Whether the request is the one by which the Pages Router's `res.revalidate()` has a page rendered again. */
export function isOnDemand(headers: CacheHandlerContext["_requestHeaders"]): boolean {
  const sent = headers["x-prerender-revalidate"];
  const { __incrementalCache } = globalThis as { __incrementalCache?: IncrementalCache };
  return sent !== undefined && sent === __incrementalCache?.previewProps?.previewModeId;
}

/** A page's key is `/route-cache/<kind>/<hash of its route>/$<path>`, where `/` is spelt `/index`. */
export const pathOf = (key: string): string => key.slice(key.indexOf("/$/") + 2).replace(/^\/index(?=\/|$)/, "") || "/";

/** The tag that `revalidatePath` invalidates. */
export const pathTag = (path: string): string =>
  `_N_T_${path.replace(/[^\t\x20-\x7e]+/g, (run) => encodeURIComponent(run))}`;

/** A shell's postponed state is `<length>:<React's state>`, and then the cached values that its render had read. */
export const withoutResumeData = (postponed: string): string =>
  `${postponed.slice(0, postponed.indexOf(":") + 1 + Number.parseInt(postponed, 10))}null`;

/** Whether the response is a page that Next.js has taken from its cache, or has just put there. */
export const isFromCache = (response: ServerResponse): boolean => response.hasHeader("x-nextjs-cache");

/** Unless its `compress` option is off, Next.js's middleware gives every response a `flush`. */
export const isCompressedByNext = (response: ServerResponse): boolean => "flush" in response;

/** That middleware sends anything shorter as it is. */
export const MIN_COMPRESSED_BYTES = 1024;

export const TAGS_HEADER = "x-next-cache-tags";

/** Next.js's clock, in epoch milliseconds. */
export const nextNow = (): number => performance.timeOrigin + performance.now();
