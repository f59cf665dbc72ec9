// How Next.js carries a request to a cache handler, and what it does with the response.
import type { IncomingMessage, ServerResponse } from "node:http";
import { workAsyncStorage } from "next/dist/server/app-render/work-async-storage.external.js";
import workUnits from "next/dist/server/app-render/work-unit-async-storage.external.js";
import type { CacheHandler as UseCacheHandler } from "next/dist/server/lib/cache-handlers/types.js";
import { installedNext } from "./version.ts";

export type { CacheEntry as UseCacheEntry } from "next/dist/server/lib/cache-handlers/types.js";
export type { UseCacheHandler };

export const VERSION = installedNext().number;

export const REQUEST_META = Symbol.for("NextInternalRequestMeta");
const BUILT_IN_BYTES = 50 * 2 ** 20;

export async function builtInUseCacheHandler(): Promise<UseCacheHandler> {
  return (await import("next/dist/server/lib/cache-handlers/default.js")).createDefaultCacheHandler(BUILT_IN_BYTES);
}

/** Next.js makes a `cacheHandler` for each request. This is the one of the request that is being rendered. */
export const currentHandler = (): unknown => workAsyncStorage.getStore()?.incrementalCache?.cacheHandler;

export const handlerOf = (request: IncomingMessage): unknown =>
  (request as { [REQUEST_META]?: { incrementalCache?: { cacheHandler?: unknown } } })[REQUEST_META]?.incrementalCache
    ?.cacheHandler;

/** Whether the value that is being read will become part of another cached value. */
export function isNested(): boolean {
  const unit = workUnits.workUnitAsyncStorage.getStore();
  return workUnits.willConsumerServerCache?.(unit) ?? (unit !== undefined && unit.type !== "request");
}

/**
 * Next.js expects a prerendered page always to be in its cache. After a miss it sends the route's shell in its place,
 * and some versions answer 404 under `dynamicParams = false`. It renders the page if the response seems to have ended,
 * which is the first thing that it asks.
 */
export function renderAfterMiss(response: ServerResponse): void {
  const restore = (): boolean => Reflect.deleteProperty(response, "writableEnded");
  Object.defineProperty(response, "writableEnded", { configurable: true, get: restore });
  setImmediate(restore);
}

const CACHE_STATE_HEADER = "x-nextjs-cache";

/** Whether the response is a page that Next.js has taken from its cache, or has just put there. */
export const isFromCache = (response: ServerResponse): boolean => response.hasHeader(CACHE_STATE_HEADER);

export const isHit = (response: ServerResponse): boolean => response.getHeader(CACHE_STATE_HEADER) === "HIT";

const CACHE_STATUS: Record<string, string> = {
  HIT: "hit",
  STALE: "hit; detail=stale",
  MISS: "fwd=miss",
  REVALIDATED: "fwd=stale",
};

/** What Next.js says of its cache, in the words of RFC 9211. */
export const cacheStatusOf = (response: ServerResponse): string | undefined =>
  CACHE_STATUS[String(response.getHeader(CACHE_STATE_HEADER))];

/** Whether `Cache-Control` is the one that Next.js makes from a page's `revalidate`. */
export const hasNextLifetime = (response: ServerResponse): boolean =>
  /^s-maxage=\d+(, stale-while-revalidate=\d+)?$/.test(String(response.getHeader("cache-control")));

/** Whether the response is a page's HTML, or its payload for the router. */
export const isPage = (response: ServerResponse): boolean =>
  /^text\/(html|x-component)/.test(String(response.getHeader("content-type")));

export function reportAsStale(response: ServerResponse): void {
  if (isHit(response)) response.setHeader(CACHE_STATE_HEADER, "STALE");
}

/** Unless its `compress` option is off, Next.js's middleware gives every response a `flush`. */
export const isCompressedByNext = (response: ServerResponse): boolean => "flush" in response;

/** That middleware sends anything shorter as it is. */
export const MIN_COMPRESSED_BYTES = 1024;
