import { hash } from "node:crypto";
import type { Cache } from "../cache.ts";
import type { Log } from "../options.ts";
import { loop } from "../util/loop.ts";

const BEAT_MS = 500;
/** A build whose instances have all been silent for this long has gone. */
const GONE_MS = 3000;

/** Says that a build is running, and returns all that are. */
const BEAT = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ${GONE_MS})
  redis.call('ZADD', KEYS[1], now, ARGV[1])
  return redis.call('ZRANGE', KEYS[1], 0, -1)
`;

export interface Deployment {
  buildId: string;
  namespace: string;
  edgeUrls: string[];
  allPagesTag: string;
}

/**
 * Keeps other builds' pages out of the edges. The newest build that is running purges every page whenever a build comes
 * or goes, and older ones send theirs as `no-store` meanwhile. The result says whether this one is the newest.
 */
export function followDeploys(cache: Cache, deployment: Deployment, log: Log): () => boolean {
  const { buildId, namespace, edgeUrls, allPagesTag } = deployment;
  if (edgeUrls.length === 0) return () => true;
  const key = `${namespace}:builds:${hash("sha256", edgeUrls.toSorted().join(), "base64url")}`;
  let running = { builds: "", since: 0, isNewest: true, isPurged: false };

  loop(log, "Following deploys", BEAT_MS, async () => {
    await cache.ready();
    const builds = ((await cache.redis.eval(BEAT, 1, key, buildId)) as string[]).sort();
    if (builds.join() !== running.builds)
      running = {
        builds: builds.join(),
        since: performance.now(),
        isNewest: builds.at(-1) === buildId,
        isPurged: false,
      };
    // The purge waits until older instances have heard of this build, or the edges could fetch their pages again.
    const isHeard = builds.length === 1 || performance.now() - running.since > 2 * BEAT_MS;
    if (!running.isNewest || running.isPurged || !isHeard) return;
    if ((await cache.redis.get(`${key}:purged`)) !== running.builds) {
      await cache.purge([allPagesTag]);
      await cache.redis.set(`${key}:purged`, running.builds);
    }
    running.isPurged = true;
  });
  return () => running.isNewest;
}
