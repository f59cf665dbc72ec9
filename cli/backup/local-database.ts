import { resolve } from "node:path";
import { readSettings } from "@/lib/platform/settings";
import { ensurePrograms } from "@/lib/system/install";

/** DATA_DIR, once it is clear that the database lives there. */
export async function localDataDir(): Promise<string> {
  const { DATA_DIR, DATABASE_URL } = readSettings();
  if (DATABASE_URL)
    throw new Error("DATABASE_URL names a server of your own: use its backups, or pg_dump and pg_restore");
  await ensurePrograms(["postgres"]);
  return resolve(DATA_DIR);
}

/** How PostgreSQL's tools reach `url`. The password travels in the environment, as any user can read a command line. */
export function toolAccess(url: string): { args: string[]; env: NodeJS.ProcessEnv } {
  const address = new URL(url);
  const env = { ...process.env, PGPASSWORD: address.password };
  address.password = "";
  return { args: [`--dbname=${address}`, "--no-owner", "--no-privileges"], env };
}
