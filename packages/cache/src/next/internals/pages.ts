// How Next.js names, stores and times its cached pages.
import { existsSync } from "node:fs";
import { join } from "node:path";
import fileSystemCache from "next/dist/server/lib/incremental-cache/file-system-cache.js";
import type {
  CacheHandler,
  CacheHandlerContext,
  CacheHandlerValue,
} from "next/dist/server/lib/incremental-cache/index.js";
import { SharedCacheControls } from "next/dist/server/lib/incremental-cache/shared-cache-controls.external.js";
import { PATH_TAG_PREFIX } from "../../config.ts";
import { readManifest } from "./config.ts";

export type { CacheHandler, CacheHandlerContext, CacheHandlerValue };
export type Data = CacheHandlerValue["value"];
export type CacheControl = NonNullable<CacheHandlerValue["cacheControl"]>;
export type GetContext = Parameters<CacheHandler["get"]>[1];
export type SetContext = Parameters<CacheHandler["set"]>[2];

/** Node.js gives a CommonJS module's exports as its default. */
export const FileSystemCache = (
  fileSystemCache as unknown as { default: new (context: CacheHandlerContext) => CacheHandler }
).default;

/** Next.js's clock, in epoch milliseconds. */
export const nextNow = (): number => performance.timeOrigin + performance.now();

/** As a page's `lastModified`, it has the page rendered again, and from Next.js 16 makes the request wait for that. */
export const EXPIRED = -1;

export const TAGS_HEADER = "x-next-cache-tags";

/** Whether Next.js made the tag from a path, as `revalidatePath` does. */
export const isPathTag = (tag: string): boolean => tag.startsWith(PATH_TAG_PREFIX);

export const pathTag = (path: string): string =>
  PATH_TAG_PREFIX + path.replace(/[^\t\x20-\x7e]+/g, (run) => encodeURIComponent(run));

const ROUTE_IN_KEY = /^\/route-cache\/\w+\/\w{64}\/\$/;

/** A page's key is its path, where `/` is spelt `/index`. Later versions put a hash of its route before it. */
export const pathOf = (key: string): string => key.replace(ROUTE_IN_KEY, "").replace(/^\/index(?=\/|$)/, "") || "/";

/** Whether the key is that of a dynamic route's shell, such as `/posts/[id]`, and not of one page. */
export const isShell = (key: string): boolean => key.includes("/[");

const cacheControls = new SharedCacheControls({ routes: {}, dynamicRoutes: {} } as never);

/** Before 16.4, Next.js takes a page's lifetime only from its own list, which lacks what other instances rendered. */
export function announceLifetime(key: string, cacheControl: CacheControl): void {
  cacheControls.set(ROUTE_IN_KEY.test(key) ? key : pathOf(key), cacheControl);
}

type Seconds = number | false | undefined;

interface PrerenderManifest {
  routes: Record<string, { initialRevalidateSeconds: Seconds; initialExpireSeconds?: number }>;
  dynamicRoutes: Record<string, { fallbackRevalidate: Seconds; fallbackExpire?: number }>;
  notFoundRoutes: string[];
  preview?: { previewModeId: string };
}

/** What the build has prerendered. */
export class BuildOutput {
  readonly #manifest: PrerenderManifest;
  readonly #revalidationSecret: string;

  constructor(distDir: string) {
    this.#manifest = readManifest(distDir, "prerender-manifest.json");
    const previewProps = "server/preview-props.json";
    const preview = existsSync(join(distDir, previewProps))
      ? readManifest(distDir, previewProps)
      : this.#manifest.preview;
    this.#revalidationSecret = preview.previewModeId;
  }

  /** Whether the request is the one by which the Pages Router's `res.revalidate()` has a page rendered again. */
  isOnDemand({ _requestHeaders }: CacheHandlerContext): boolean {
    return _requestHeaders["x-prerender-revalidate"] === this.#revalidationSecret;
  }

  /** Whether the build made this page, or this shell of a dynamic route. */
  has(key: string): boolean {
    return pathOf(key) in this.#manifest.routes || isShell(key) || this.isNotFound(key);
  }

  /** Whether `getStaticProps` answered `notFound` in the build. Next.js then takes a miss for the same answer. */
  isNotFound(key: string): boolean {
    return this.#manifest.notFoundRoutes.includes(pathOf(key));
  }

  async read(key: string, context: GetContext, handler: CacheHandlerContext): Promise<CacheHandlerValue | null> {
    const files = new FileSystemCache({ ...handler, flushToDisk: false, maxMemoryCacheSize: 0 });
    const page = this.isNotFound(key) ? { value: null, lastModified: nextNow() } : await files.get(key, context);
    const [route, shell] = [this.#manifest.routes[pathOf(key)], this.#manifest.dynamicRoutes[pathOf(key)]];
    const revalidate = route?.initialRevalidateSeconds ?? shell?.fallbackRevalidate ?? false;
    const expire = route?.initialExpireSeconds ?? shell?.fallbackExpire;
    return page && { ...page, cacheControl: { revalidate, expire } };
  }
}

/**
 * Next.js can render two things only in the build: the Pages Router's loading page, and an empty shell of a dynamic
 * route. This gives either without the data that the build cached, and undefined for any other page.
 */
export function asPlaceholder(key: string, value: Data, context: GetContext): Data | undefined {
  if (context.kind === "PAGES" && context.isFallback) return value;
  if (value?.kind !== "APP_PAGE" || !isShell(key) || value.html !== "" || !value.postponed) return undefined;
  const segmentData = new Map([...(value.segmentData ?? [])].filter(([name]) => name === "/_tree"));
  // The postponed state is `<length>:<React's state>`, and then the cached values that its render had read.
  const stateEnd = value.postponed.indexOf(":") + 1 + Number.parseInt(value.postponed, 10);
  return { ...value, postponed: `${value.postponed.slice(0, stateEnd)}null`, segmentData };
}
