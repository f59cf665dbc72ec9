import { setTimeout as sleep } from "node:timers/promises";
import { type CacheConfig, NO_RULES } from "../config.ts";
import { YIELD } from "./configure.ts";
import { connectDatabase, gaveWay, identifier, type Sql } from "./connect.ts";
import { grantSql } from "./schema.ts";
import {
  configureSql,
  defaultApp,
  definitionOf,
  type InstallOptions,
  SCHEMA_SQL,
  SCHEMA_VERSION,
  trackSql,
} from "./triggers.ts";

const PATIENCE_MS = 300_000;

async function withDatabase<T>(url: string, work: (sql: Sql) => Promise<T>): Promise<T> {
  const sql = connectDatabase(url, { query_timeout: 0 });
  return work(sql).finally(() => sql.end({ timeout: 1 }));
}

/** Runs DDL as one transaction, in turn with other installers, and gives the last result. While a table is busy, it lets go and tries again. */
async function runYielding(sql: Sql, statements: string): Promise<unknown> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let pause = 100; ; pause = Math.min(pause * 2, 1000)) {
    try {
      const text = `SELECT pg_advisory_xact_lock(hashtext('cho_pho_cache')); ${YIELD} ${statements}`;
      return (await sql.unsafe(text).simple()).at(-1);
    } catch (cause) {
      if (!gaveWay(cause)) throw cause;
      if (performance.now() > deadline)
        throw new Error("A long transaction has kept a table locked for five minutes, so nothing was changed", {
          cause,
        });
      await sleep(pause * (1 + Math.random()));
    }
  }
}

/** Why the library's own tables and functions have to be made, or null. */
async function schemaProblem(sql: Sql): Promise<string | null> {
  const [schema] = await sql<{ current: boolean }[]>`
    SELECT obj_description(n.oid, 'pg_namespace') = ${SCHEMA_VERSION}
      AND NOT EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'state') AS current
    FROM pg_namespace n WHERE nspname = 'cho_pho_cache'`;
  if (!schema) return "the triggers are not installed";
  return schema.current ? null : "the triggers were made by another version of the library";
}

async function rulesProblem(sql: Sql, definition: string): Promise<string | null> {
  const [{ problem }] = await sql<[{ problem: string | null }]>`
    SELECT coalesce(problem, cho_pho_cache.mismatch(${definition})) AS problem FROM cho_pho_cache.health(${definition})`;
  return problem;
}

/** What is wrong, or null if the triggers match the configuration, fit their tables and are all enabled. */
export function checkTriggers(url: string, config: CacheConfig = NO_RULES): Promise<string | null> {
  return withDatabase(url, async (sql) => (await schemaProblem(sql)) ?? rulesProblem(sql, definitionOf(config)));
}

/** Creates or updates the triggers and tables, all or nothing. Returns false if they were already right. */
export async function install(
  url: string,
  config: CacheConfig = NO_RULES,
  { app = defaultApp() }: InstallOptions = {},
): Promise<boolean> {
  const definition = definitionOf(config);
  return withDatabase(url, async (sql) => {
    const outdated = await schemaProblem(sql);
    const isRight =
      !outdated &&
      !(await rulesProblem(sql, definition)) &&
      (await sql`SELECT FROM cho_pho_cache.rule_sets WHERE definition = ${definition} AND ${app} = ANY(apps)`).count >
        0;
    // Triggers that are right may still be slow, after a change of columns, which the last statement sees to.
    const rules = isRight ? "" : (outdated ? SCHEMA_SQL : "") + configureSql(config, app);
    const [{ changed }] = (await runYielding(sql, rules + trackSql(config, app))) as [{ changed: boolean }];
    return changed || !isRight;
  });
}

/** Lets an app that connects as `role` use the cache, though it does not own the tables. */
export function grant(url: string, role: string): Promise<void> {
  return withDatabase(url, async (sql) => {
    const problem = await schemaProblem(sql);
    if (problem) throw new Error(`Nothing was granted, because ${problem}. Run "cho-pho-cache install" first`);
    await runYielding(sql, grantSql(identifier(role)));
  });
}

/** Removes the library's schema, for every app. The triggers go with their functions. */
export function uninstall(url: string): Promise<void> {
  return withDatabase(url, async (sql) => void (await runYielding(sql, "DROP SCHEMA IF EXISTS cho_pho_cache CASCADE")));
}
