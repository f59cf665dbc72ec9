import { hash } from "node:crypto";
import { CONSOLE_LOG } from "../options.ts";
import { loop } from "../util/loop.ts";
import type { Parts } from "./parts.ts";

const BEAT_MS = 500;
/** A build whose instances have all been silent for this long, though they were called, has gone. */
const GONE_MS = 3000;
/** Invalidating this tag calls the instances that are idle. */
const ROLL_CALL = "~builds";

/** Says that a build is running, drops those that have gone if it is asked to, and returns all that are left. */
const BEAT = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  if ARGV[2] == 'true' then redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ${GONE_MS}) end
  redis.call('ZADD', KEYS[1], now, ARGV[1])
  return redis.call('ZRANGE', KEYS[1], 0, -1)
`;

/**
 * Keeps other builds' pages out of the edges. The newest build that is running purges every page whenever a build comes
 * or goes, and older ones send theirs as `no-store` meanwhile. The result says whether this one is the newest.
 */
export function followDeploys({ cache, values, buildId, namespace, edges, allPagesTag }: Parts): () => boolean {
  if (edges.length === 0) return () => true;
  const edgeUrls = edges.map(({ url }) => url).sort();
  const key = `${namespace}:builds:${hash("sha256", edgeUrls.join(), "base64url")}`;
  let running = { builds: [buildId], since: 0, isPurged: false };
  let lastCall = 0;
  const isNewest = (): boolean => running.builds.at(-1) === buildId;

  async function beat(): Promise<void> {
    await cache.ready();
    const call = values.context.history.lastChangeOf(ROLL_CALL);
    const isAlone = running.builds.length === 1;
    if (cache.status.idle && isAlone && running.isPurged && call === lastCall) return;
    lastCall = call;
    const haveAllAnswered = !isAlone && performance.now() - running.since > GONE_MS;
    const builds = ((await cache.redis.eval(BEAT, 1, key, buildId, String(haveAllAnswered))) as string[]).sort();
    if (builds.join() !== running.builds.join()) {
      running = { builds, since: performance.now(), isPurged: false };
      if (builds.length > 1) cache.invalidate([ROLL_CALL]).catch(() => {});
    }
    // The purge waits until older instances have heard of this build, or the edges could fetch their pages again.
    const isHeard = builds.length === 1 || performance.now() - running.since > 2 * BEAT_MS;
    if (!isNewest() || running.isPurged || !isHeard) return;
    if ((await cache.redis.get(`${key}:purged`)) !== builds.join()) {
      await cache.purge([allPagesTag]);
      await cache.redis.set(`${key}:purged`, builds.join());
    }
    running.isPurged = true;
  }

  loop(CONSOLE_LOG, "Following deploys", BEAT_MS, beat, { graceMs: GONE_MS });
  return isNewest;
}
