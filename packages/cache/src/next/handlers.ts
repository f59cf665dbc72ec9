import { randomUUID } from "node:crypto";
import { Cache } from "../cache.ts";
import { DEFAULT_ALL_PAGES_TAG } from "../config.ts";
import { optionsFromEnvironment } from "../environment.ts";
import { CacheMetrics } from "../metrics.ts";
import { CONSOLE_LOG } from "../options.ts";
import { connectDatabase } from "../postgres/connect.ts";
import { configuredEdges } from "../purge/edges.ts";
import { staleTag } from "../stale-tags.ts";
import { atMost } from "../util/wait.ts";
import { answerAhead } from "./ahead/index.ts";
import { listenAhead } from "./ahead/listener.ts";
import { noteTrackedPages, readBuildNote } from "./build-note.ts";
import { useCacheHandler as noUseCache } from "./bundled-handlers.ts";
import { followDeploys } from "./deploys.ts";
import { answerExplain } from "./explain.ts";
import { incrementalHandler } from "./incremental-handler.ts";
import { isBuilding, mendHandlerPath } from "./internals/config.ts";
import { BuildOutput, FileSystemCache, isPathTag } from "./internals/pages.ts";
import { builtInUseCacheHandler, VERSION } from "./internals/requests.ts";
import { Routing } from "./internals/routing.ts";
import { OpenPages } from "./live/open-pages.ts";
import { Outage } from "./outage.ts";
import { PageHeaders } from "./page-headers.ts";
import type { Parts } from "./parts.ts";
import { Prerendered } from "./prerendered.ts";
import { pathsInPostgres, pathsInRedis } from "./revalidated-paths.ts";
import { RUNTIME, type Runtime, shared } from "./runtime.ts";
import { readSettings } from "./settings.ts";
import { TrackingFileSystemCache, trackInNext } from "./tracking.ts";
import { createUseCacheHandler } from "./use-cache-handler.ts";
import { Values } from "./values.ts";

/** The first requests wait this long for the stores, so that a process which has just started does not stampede. */
const START_MS = 2000;
const HAS_USE_CACHE = VERSION >= 1600;

const builtIn = async (IncrementalCacheHandler = FileSystemCache) => ({
  IncrementalCacheHandler,
  useCacheHandler: HAS_USE_CACHE ? await builtInUseCacheHandler() : noUseCache,
});

async function start() {
  if (isBuilding()) {
    trackInNext(undefined, () => noteTrackedPages(readSettings().distDir));
    return builtIn(TrackingFileSystemCache);
  }
  const dev = process.env.NODE_ENV === "development";
  const { options, distDir } = readSettings();
  const environment = optionsFromEnvironment();
  if (dev && !environment.redis) {
    CONSOLE_LOG.warn({}, "REDIS_URL is not set, so Next.js's own cache is used, which does not follow the database");
    return builtIn();
  }
  const database = options.database === false ? null : environment.database;
  if (options.config && database === undefined)
    throw new Error(
      "DATABASE_URL is not set, so the rules of cache.config cannot be followed. Set it to the app's database",
    );

  const note = dev ? { id: randomUUID(), builtAt: Date.now(), builtAs: "", isLive: false } : readBuildNote(distDir);
  mendHandlerPath(distDir, note.builtAs);
  const { namespace = "cache", memoryBytes, config: { allPagesTag = DEFAULT_ALL_PAGES_TAG } = {} } = options;
  const metrics = new CacheMetrics();
  const cache = new Cache({ ...environment, ...options, database, observer: metrics });
  const sql = database ? connectDatabase(database, { max: 2, idle_timeout: 10 }) : undefined;
  const outage = new Outage(sql, metrics);
  const values = new Values(cache, note.id, outage);
  const { context } = values;
  const paths = sql
    ? pathsInPostgres(sql, namespace, note.builtAt)
    : pathsInRedis(cache, namespace, note.builtAt, () => context.history.epoch);

  const revalidate: Runtime["revalidate"] = async (tags, durations) => {
    const allowanceMs = durations ? (durations.expire ?? Number.POSITIVE_INFINITY) * 1000 : 0;
    // Whoever finds that the invalidation has removed a page must also find that the build's page is outdated.
    if (tags.some(isPathTag)) await paths.add(tags.filter(isPathTag));
    await cache.invalidate(allowanceMs > 0 ? tags.map((tag) => staleTag(tag, cache.now() + allowanceMs)) : tags);
  };
  shared[RUNTIME] = { cache, metrics, revalidate };

  const routing = dev ? undefined : new Routing(distDir);
  const openPages = routing && note.isLive ? new OpenPages(values.reader, routing.basePath) : undefined;
  const parts: Parts = {
    ...shared[RUNTIME],
    ...{ values, outage, openPages, allPagesTag, namespace, distDir, memoryBytes },
    edges: configuredEdges(environment.purge ?? {}),
    buildId: note.id,
  };
  const pageHeaders = new PageHeaders(parts, dev ? () => true : followDeploys(parts));
  const prerendered = dev ? undefined : new Prerendered(new BuildOutput(distDir), note, paths, outage, context.isFresh);
  listenAhead(routing && answerAhead(parts, routing, pageHeaders.isShareable));
  trackInNext(context.tracker);
  answerExplain(cache.redis, context);
  await atMost(cache.ready(), START_MS);
  return {
    IncrementalCacheHandler: incrementalHandler(parts, pageHeaders, prerendered),
    useCacheHandler: HAS_USE_CACHE ? createUseCacheHandler(values, openPages, dev) : noUseCache,
  };
}

export const { IncrementalCacheHandler, useCacheHandler } = await start().catch((error: Error) => {
  // Next.js would keep listening, and answer every request with a 500 and a stack trace.
  console.error(`@cho-pho/cache: ${error.message}`);
  process.exit(1);
});
