import { Cache } from "../cache.ts";
import { DEFAULT_ALL_PAGES_TAG } from "../config.ts";
import { optionsFromEnvironment } from "../environment.ts";
import { CacheMetrics } from "../metrics.ts";
import { CONSOLE_LOG } from "../options.ts";
import { atMost } from "../util/wait.ts";
import { incrementalHandler } from "./incremental-handler.ts";
import { builtInUseCacheHandler, FileSystemCache } from "./internals.ts";
import { watchResponses } from "./responses.ts";
import { RUNTIME, shared } from "./runtime.ts";
import { readOptions } from "./settings.ts";
import { createUseCacheHandler } from "./use-cache-handler.ts";
import { Values } from "./values.ts";

/** The first requests wait this long for the stores, so that a process which has just started does not stampede. */
const START_MS = 2000;
const BUILT_IN_BYTES = 50 * 2 ** 20;

const builtIn = () => ({
  IncrementalCacheHandler: FileSystemCache,
  useCacheHandler: builtInUseCacheHandler(BUILT_IN_BYTES),
});

async function start() {
  if (process.env.NEXT_PHASE === "phase-production-build") return builtIn();
  const dev = process.env.NODE_ENV === "development";
  const { database, ...options } = readOptions();
  const environment = optionsFromEnvironment();
  if (dev && !environment.redis) {
    CONSOLE_LOG.warn({}, "REDIS_URL is not set, so Next.js's own cache is used, which does not follow the database");
    return builtIn();
  }
  if (database === false) environment.database = undefined;
  else if (options.config && !environment.database)
    CONSOLE_LOG.warn({}, "DATABASE_URL is not set, so the rules of cache.config are not followed");

  const metrics = new CacheMetrics();
  const cache = new Cache({ ...environment, ...options, observer: metrics });
  shared[RUNTIME] = { cache, metrics };
  const values = new Values(cache);
  const allPagesTag = options.config?.allPagesTag ?? DEFAULT_ALL_PAGES_TAG;
  watchResponses();
  await atMost(cache.ready(), START_MS);
  return {
    IncrementalCacheHandler: incrementalHandler(cache, values, { allPagesTag, dev }),
    useCacheHandler: createUseCacheHandler(values, dev),
  };
}

export const { IncrementalCacheHandler, useCacheHandler } = await start().catch((error: Error) => {
  // Next.js would keep listening, and answer every request with a 500 and a stack trace.
  console.error(`@cho-pho/cache: ${error.message}`);
  process.exit(1);
});
