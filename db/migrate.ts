import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { pgTable, text } from "drizzle-orm/pg-core";
import type { Sql } from "./client";
import { applyDefinitions } from "./functions";
import { orm } from "./orm";
import { timestamptz } from "./schema/columns";

export const migrations = pgTable("migrations", {
  name: text().primaryKey(),
  appliedAt: timestamptz().notNull().defaultNow(),
});

async function readSql(folder: string): Promise<[file: string, text: string][]> {
  const files = (await readdir(folder)).filter((name) => name.endsWith(".sql")).sort();
  return Promise.all(files.map(async (file) => [file, await readFile(join(folder, file), "utf8")]));
}

/**
 * Applies what the database lacks of the migrations in `folder`, and then of `functions/` beside it, all or none, and
 * returns the names. Safe to run twice at once.
 */
export async function migrate(sql: Sql, folder: string): Promise<string[]> {
  const steps = new Map(await readSql(folder));
  const functions = await readSql(join(folder, "../functions"));
  return sql.begin(async (tx) => {
    await tx`SELECT pg_advisory_xact_lock(hashtext('cho-pho migrations'))`;
    await tx`CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`;
    const applied = (await orm(tx).select().from(migrations)).map(({ name }) => name);
    const missing = [...steps].filter(([name]) => !applied.includes(name));
    for (const [name, text] of missing) {
      await tx.unsafe(text).simple();
      await orm(tx).insert(migrations).values({ name });
    }
    // A later build has migrated this database, and this one's functions may not fit its tables.
    const isBehind = missing.length === 0 && applied.some((name) => !steps.has(name));
    const definitions = new Map(functions.map(([file, text]) => [basename(file, ".sql"), text]));
    return [...missing.map(([name]) => name), ...(isBehind ? [] : await applyDefinitions(tx, definitions))];
  });
}
