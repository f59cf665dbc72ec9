// Everything that the library takes from Next.js beyond its documented interface is in this folder, and this file
// checks that the installed version has it. It loads none of Next.js's modules, because next.config runs too early.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export interface NextVersion {
  /** As its package.json has it. */
  name: string;
  /** The major version times 100, plus the minor: 1605 for 16.5. */
  number: number;
  folder: string;
}

export function installedNext(): NextVersion {
  const file = createRequire(import.meta.url).resolve("next/package.json");
  const { version } = JSON.parse(readFileSync(file, "utf8")) as { version: string };
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return { name: version, number: major * 100 + minor, folder: dirname(file) };
}

interface Reliance {
  what: string;
  /** Under `next/dist`. */
  file: string;
  /** How the code reads in every version that has been tested. */
  code: RegExp[];
  /** It matters only where the file has this. */
  where?: RegExp;
  since?: number;
}

export const RELIANCES: Reliance[] = [
  {
    what: "the storage of a render",
    file: "server/app-render/work-async-storage.external.js",
    code: [/"workAsyncStorage"|workAsyncStorage: /],
  },
  {
    what: "the storage of a cached function",
    file: "server/app-render/work-unit-async-storage.external.js",
    code: [/workUnitAsyncStorage: /],
  },
  {
    what: "the cache handler's context",
    file: "server/lib/incremental-cache/index.js",
    code: [/this\.cacheHandler = new CurCacheHandler\(/, /_requestHeaders: requestHeaders/, /lastModified\) === -1/],
  },
  {
    what: "the reader of prerendered pages",
    file: "server/lib/incremental-cache/file-system-cache.js",
    code: [/class FileSystemCache/, /ctx\.serverDistDir/],
  },
  {
    what: "the lifetimes of pages",
    file: "server/lib/incremental-cache/shared-cache-controls.external.js",
    code: [/SharedCacheControls\.cacheControls\.set\(route, cacheControl\)/],
  },
  {
    what: "the keys of pages",
    file: "server/lib/incremental-cache/index.js",
    where: /getRouteCacheKey/,
    code: [/storageKey = \(0, _routecachekey\.getRouteCacheKey\)/],
  },
  {
    what: "the names of tags and headers",
    file: "lib/constants.js",
    code: [/'_N_T_'/, /'x-next-cache-tags'/, /'x-prerender-revalidate'/],
  },
  { what: "a request's metadata", file: "server/request-meta.js", code: [/Symbol\.for\('NextInternalRequestMeta'\)/] },
  {
    what: "the way in which a proxy is run",
    file: "server/lib/router-utils/resolve-routes.js",
    code: [/addRequestMeta\)\(req, 'middlewareInvoke', true\)/],
  },
  {
    what: "the choice between a page's render and its route's shell",
    file: "build/templates/app-page-runtime.js",
    since: 1605,
    code: [/const didRespond = hasResolved \|\| res\.writableEnded;/, /staticPathKey && !didRespond/],
  },
  { what: "the server's listener", file: "server/lib/start-server.js", code: [/await handlersPromise/] },
  { what: "the list of crawlers", file: "shared/lib/router/utils/is-bot.js", code: [/getBotType: /] },
  { what: "the types of files", file: "server/serve-static.js", code: [/getContentType: /] },
  {
    what: "the hook that follows compilation",
    file: "build/after-production-compile.js",
    code: [/config\.compiler\.runAfterProductionCompile/],
  },
  {
    what: "the built-in handler of 'use cache'",
    file: "server/lib/cache-handlers/default.js",
    since: 1600,
    code: [/"createDefaultCacheHandler"/],
  },
  {
    // `tracking.ts` takes over the callback's run, and knows the stored value by its body, in the same task.
    what: "the way in which unstable_cache makes a value",
    file: "server/web/spec-extension/unstable-cache.js",
    code: [
      /type: 'unstable-cache'/,
      /workUnitAsyncStorage\.run\(innerCacheStore, cb, \.\.\.args\)/,
      /async function cacheNewResult\(.*\) \{\s*await incrementalCache\.set\(/,
      /body: JSON\.stringify\(result\),\s*status: 200,\s*url: ''/,
    ],
  },
  {
    what: "the way in which an action refreshes the browser's router",
    file: "server/app-render/action-handler.js",
    code: [/workStore\.pathWasRevalidated/],
  },
  {
    what: "the way in which a 'use cache' call finds its handler",
    file: "server/use-cache/handlers.js",
    since: 1600,
    code: [/Symbol\.for\('@next\/cache-handlers-map'\)/, /\.get\(kind\)/],
  },
  {
    // The fence adds a stamp to the array of tags that `set` is given. Those who join the call must wait for `set`, and
    // then read that very array.
    what: "the way in which requests share a 'use cache' call",
    file: "server/use-cache/use-cache-wrapper.js",
    where: /const \w*[pP]ending\w* = new Map\(\)|crossRequest/,
    code: [
      /pendingMetadata = (pendingCacheResult|metadataSource)\.then\(\(collected\)=>\(\{\s*tags: collected\.entry\.tags,/,
      /const \{ entry: fullEntry, readRootParamNames \} = collectedResult;/,
      /let coarseEntry = fullEntry;/,
      /cacheHandler\.set\(cacheHandlerKeyBase, Promise\.resolve\(coarseEntry\)\)/,
      /pendingWrite\.then\(\(\)=>pendingMetadata|return combinedSetPromise\.then\(\(\)=>savedCacheResult/,
      /const metadata = await sharedCacheResult\.entry\.pendingCompletion;|metadataSource = saveToCacheHandler\(/,
      /for \(const tag of metadata\.tags\)/,
    ],
  },
];

/** Throws one line that names the version, unless the library can work with it. */
export function checkNext({ name, number, folder }: NextVersion): void {
  if (number < 1505 || number >= 1700)
    throw new Error(`@cho-pho/cache needs Next.js 15.5 or 16, and this is Next.js ${name}`);
  for (const { what, file, code, where, since = 0 } of RELIANCES) {
    const path = join(folder, "dist", file);
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    if (number < since || (text && where?.test(text) === false)) continue;
    if (!code.every((pattern) => pattern.test(text)))
      throw new Error(`@cho-pho/cache cannot work with Next.js ${name}, which has changed ${what} (${file})`);
  }
}
