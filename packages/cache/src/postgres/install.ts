import type { CacheConfig } from "../config.ts";
import { connectDatabase, type Sql } from "./connect.ts";
import { problemOf } from "./outbox.ts";
import { definitionOf, installSql } from "./triggers.ts";

/** Takes turns with other installers, and gives up on a locked table before the app's writes pile up behind it. */
const GUARD = "SELECT pg_advisory_xact_lock(hashtext('cho_pho_cache')); SET LOCAL lock_timeout = '10s';";

async function withDatabase<T>(url: string, work: (sql: Sql) => Promise<T>): Promise<T> {
  const sql = connectDatabase(url, { query_timeout: 0 });
  return work(sql).finally(() => sql.end({ timeout: 1 }));
}

/** Why the triggers cannot be trusted, or null if they match the configuration and are all enabled. */
export function checkTriggers(url: string, config: CacheConfig): Promise<string | null> {
  return withDatabase(url, async (sql) => {
    const [found] = await sql`SELECT FROM pg_proc WHERE oid = to_regproc('cho_pho_cache.health')`;
    const [state] = found
      ? await sql<{ definition: string; problem: string | null }[]>`
          SELECT definition, problem FROM cho_pho_cache.state, cho_pho_cache.health()`
      : [];
    return state ? problemOf(state, definitionOf(config)) : "the triggers are not installed";
  });
}

/** Creates or updates the triggers and tables, all or nothing. Returns false if they were already right. */
export async function install(url: string, config: CacheConfig): Promise<boolean> {
  if (!(await checkTriggers(url, config))) return false;
  await withDatabase(url, (sql) => sql.unsafe(GUARD + installSql(config)).simple());
  return true;
}

/** Removes what `install` made. The triggers go with their function. */
export async function uninstall(url: string): Promise<void> {
  await withDatabase(url, (sql) => sql.unsafe(`${GUARD} DROP SCHEMA IF EXISTS cho_pho_cache CASCADE`).simple());
}
