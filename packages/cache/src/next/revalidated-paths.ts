import type { Cache } from "../cache.ts";
import { InvalidationFailed } from "../invalidator.ts";
import { CONSOLE_LOG } from "../options.ts";
import type { Sql } from "../postgres/connect.ts";
import { loop } from "../util/loop.ts";

/**
 * When `revalidatePath` last named each path. A page from the build has no stamp, and must outlive a Redis that is
 * emptied, so it is judged by this record and not by the feed.
 */
export interface RevalidatedPaths {
  add(tags: string[]): Promise<void>;
  /** Whether any of them has been named since that time. */
  anySince(tags: string[], time: number): Promise<boolean>;
}

/** A record is kept for this long after a newer build was made, so that an older one can come back. */
const KEPT_MS = 30 * 86_400_000;

export function pathsInPostgres(sql: Sql, namespace: string, builtAt: number): RevalidatedPaths {
  let isPruned = false;
  return {
    async add(tags) {
      try {
        if (!isPruned)
          await sql`
            DELETE FROM cho_pho_cache.revalidated_paths
            WHERE namespace = ${namespace} AND revalidated_at < ${new Date(builtAt - KEPT_MS)}`;
        isPruned = true;
        await sql`
          INSERT INTO cho_pho_cache.revalidated_paths SELECT DISTINCT ${namespace}::text, unnest(${tags}::text[]), now()
          ON CONFLICT (namespace, tag) DO UPDATE SET revalidated_at = now()`;
      } catch (cause) {
        throw new InvalidationFailed("PostgreSQL did not record an invalidation", { cause });
      }
    },

    async anySince(tags, time) {
      const rows = await sql`
        SELECT FROM cho_pho_cache.revalidated_paths
        WHERE namespace = ${namespace} AND tag = ANY(${tags}::text[]) AND revalidated_at >= ${new Date(time)}`;
      return rows.length > 0;
    },
  };
}

const RESEND_POLL_MS = 200;
const MAX_REMEMBERED = 10_000;

/** Without a database, each process remembers the paths that it named, and names them again if Redis has lost them. */
export function pathsInRedis(cache: Cache, namespace: string, builtAt: number, epoch: () => string) {
  const key = `${namespace}:revalidated-paths`;
  const own = new Map<string, number>();
  let sentIn: string | undefined;
  const send = (tags: string[]) => cache.redis.zadd(key, "GT", ...tags.flatMap((tag) => [own.get(tag) ?? 0, tag]));

  loop(CONSOLE_LOG, "Recording revalidated paths", RESEND_POLL_MS, async () => {
    const [tags, current] = [[...own.keys()], epoch()];
    if (tags.length === 0 || sentIn === current) return;
    await send(tags);
    await cache.invalidate(tags);
    await cache.redis.zremrangebyscore(key, 0, builtAt - KEPT_MS);
    sentIn = current;
  });

  return {
    async add(tags) {
      if (own.size === 0) sentIn = epoch();
      for (const tag of tags) own.set(tag, cache.now());
      await send(tags).catch(() => (sentIn = undefined));
      for (const [oldest] of own) {
        if (own.size <= MAX_REMEMBERED) break;
        own.delete(oldest);
      }
    },

    anySince: async (tags, time) => (await cache.redis.zmscore(key, ...tags)).some((at) => Number(at) >= time),
  } satisfies RevalidatedPaths;
}
