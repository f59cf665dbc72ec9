import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { pgTable, text } from "drizzle-orm/pg-core";
import type { Sql } from "./client";
import { orm } from "./orm";
import { timestamptz } from "./schema/columns";

export const migrations = pgTable("migrations", {
  name: text().primaryKey(),
  appliedAt: timestamptz().notNull().defaultNow(),
});

/** Applies the files in `folder` that the database lacks, all or none, and returns their names. Safe to run twice at once. */
export async function migrate(sql: Sql, folder: string): Promise<string[]> {
  const files = (await readdir(folder)).filter((name) => name.endsWith(".sql")).sort();
  return sql.begin(async (tx) => {
    await tx`SELECT pg_advisory_xact_lock(hashtext('cho-pho migrations'))`;
    await tx`CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`;
    const applied = new Set((await orm(tx).select().from(migrations)).map(({ name }) => name));
    const missing = files.filter((name) => !applied.has(name));
    for (const name of missing) {
      await tx.unsafe(await readFile(join(folder, name), "utf8")).simple();
      await orm(tx).insert(migrations).values({ name });
    }
    return missing;
  });
}
