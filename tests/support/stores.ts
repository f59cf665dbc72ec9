import { connect, type Sql } from "@/db/client";
import { startPostgres } from "@/lib/system/postgres";
import { startRedis } from "@/lib/system/redis";
import { removeDir, tempDir } from "./launch";
import { cloneDatabase } from "./template";

export interface Stores {
  dir: string;
  sql: Sql;
  postgres: Awaited<ReturnType<typeof startPostgres>>;
  redis: Awaited<ReturnType<typeof startRedis>>;
  /** The two URLs, ready for `readSettings`. */
  env: { DATABASE_URL: string; REDIS_URL: string };
  stop(): Promise<void>;
}

/** A migrated, empty database and a Redis, both private to the caller. Needs no build. */
export async function startStores(redisArgs: string[] = []): Promise<Stores> {
  const dir = tempDir();
  const [postgres, redis] = await Promise.all([
    cloneDatabase(dir).then((password) => startPostgres({ dir, password })),
    startRedis({ dir, args: redisArgs }),
  ]);
  const sql = connect(postgres.url, { query_timeout: 120 });
  return {
    dir,
    sql,
    postgres,
    redis,
    env: { DATABASE_URL: postgres.url, REDIS_URL: redis.url },
    async stop() {
      await sql.end({ timeout: 1 });
      await Promise.all([postgres.stop(), redis.stop()]);
      removeDir(dir);
    },
  };
}

/** The least that a product needs: a category, with an empty picture. */
export async function addCategory(sql: Sql, id: number): Promise<void> {
  const path = `/img/category-${id}`;
  await sql`INSERT INTO assets (path, content_type, body) VALUES (${path}, 'image/webp', '')`;
  await sql`INSERT INTO pictures (id, small, large) VALUES (${id}, ${path}, ${path})`;
  await sql`INSERT INTO categories (id, slug, name, name_vi, picture_id) VALUES (${id}, ${`c${id}`}, 'C', 'C', ${id})`;
}
