import { appendFileSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { writePrivateJson } from "@/lib/system/json-file";
import { readSecrets } from "@/lib/system/secrets";
import { fromTemplate } from "@/packages/cache/tests/support/machine";

async function createDatabase(dir: string): Promise<void> {
  // Imported here, as most files only copy the template.
  const { startPostgres } = await import("@/lib/system/postgres");
  const { updateSchema } = await import("@/lib/origin/schema");
  mkdirSync(dir);
  const postgres = await startPostgres({
    dir,
    password: readSecrets(dir).POSTGRES_PASSWORD,
    settings: { fsync: "off" },
  });
  await updateSchema(postgres.url).finally(postgres.stop);
  appendFileSync(join(dir, "postgres/postgresql.conf"), "fsync = off\n");
}

/**
 * Puts a migrated, empty PostgreSQL cluster into a data folder, and returns its password. Each caller gets a whole
 * cluster, because tests kill their server and count its locks and sessions.
 */
export async function cloneDatabase(dir: string): Promise<string> {
  const clone = join(dir, "clone");
  await fromTemplate("shop", clone, () => createDatabase(clone));
  renameSync(join(clone, "postgres"), join(dir, "postgres"));
  const { POSTGRES_PASSWORD } = readSecrets(clone);
  writePrivateJson(join(dir, "secrets.json"), { POSTGRES_PASSWORD });
  return POSTGRES_PASSWORD;
}
