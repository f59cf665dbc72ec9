import { existsSync, renameSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { connect } from "@/db/client";
import { postgresPrograms } from "@/lib/system/cluster";
import { startPostgres } from "@/lib/system/postgres";
import { step } from "@/lib/system/progress";
import { runProgram } from "@/lib/system/run";
import { claimDataFolder } from "../stack/data-folder";
import { localDataDir, toolAccess } from "./local-database";

async function load(file: string, dir: string, url: string): Promise<void> {
  const { args, env } = toolAccess(url);
  const pgRestore = join(postgresPrograms(join(dir, "postgres")), "pg_restore");
  await runProgram(pgRestore, [...args, "--single-transaction", file], { env });
  const sql = connect(url, { max: 1, query_timeout: 0 });
  try {
    const [{ ours }] = await sql<[{ ours: boolean }]>`SELECT to_regclass('catalog_seeded') IS NOT NULL AS ours`;
    if (!ours) throw new Error("it holds some other database");
    await sql`ANALYZE`;
  } finally {
    await sql.end();
  }
}

/** Loads a backup into a new cluster, and only then swaps that in. The database that it replaces is kept. */
export async function run(name: string): Promise<void> {
  const file = resolve(name);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file ${file}`);
  const { dir, secrets, track, release } = await claimDataFolder(await localDataDir());
  const [cluster, draft] = [join(dir, "postgres"), join(dir, "restoring")];
  try {
    await rm(draft, { recursive: true, force: true });
    const postgres = await startPostgres({ dir: draft, password: secrets.POSTGRES_PASSWORD, onSpawn: track });
    await step("Restoring", () => load(file, draft, postgres.url))
      .finally(postgres.stop)
      .catch(({ message }) => {
        throw new Error(`${file} cannot be restored, and nothing was changed: ${message}`);
      });
    if (existsSync(cluster)) {
      const kept = `${cluster}.replaced-${Date.now()}`;
      renameSync(cluster, kept);
      console.log(`The previous database is kept in ${kept}`);
    }
    renameSync(join(draft, "postgres"), cluster);
    console.log(`Restored ${file}`);
  } finally {
    await rm(draft, { recursive: true, force: true });
    release();
  }
}
