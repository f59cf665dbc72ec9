import { existsSync, statSync } from "node:fs";
import { open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { postgresPrograms } from "@/lib/system/cluster";
import { startPostgres } from "@/lib/system/postgres";
import { runProgram } from "@/lib/system/run";
import { claimDataFolder, readStackInfo } from "../stack/data-folder";
import { localDataDir, toolAccess } from "./local-database";

/** The file gets its name only once it is whole. */
async function dump(dir: string, url: string, file: string): Promise<void> {
  const { args, env } = toolAccess(url);
  const draft = `${file}.partial`;
  await (await open(draft, "w", 0o600)).close();
  try {
    const pgDump = join(postgresPrograms(join(dir, "postgres")), "pg_dump");
    await runProgram(pgDump, [...args, "--format=custom", `--file=${draft}`], { env });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

async function dumpWhileStopped(dir: string, file: string): Promise<void> {
  const folder = await claimDataFolder(dir);
  try {
    const postgres = await startPostgres({ dir, password: folder.secrets.POSTGRES_PASSWORD, onSpawn: folder.track });
    await dump(dir, postgres.url, file).finally(postgres.stop);
  } finally {
    folder.release();
  }
}

const datedName = (): string => `cho-pho-${new Date().toISOString().replace(/:|\.\d+/g, "")}.dump`;
const DATED_NAME = /^cho-pho-\d{4}-\d\d-\d\dT\d{6}Z\.dump$/;

/**
 * Removes the oldest dated backups. It leaves files with other names, and the new one even if the clock has gone back.
 */
async function removeOlder(file: string, keep: number): Promise<void> {
  const folder = dirname(file);
  const others = (await readdir(folder)).filter((name) => DATED_NAME.test(name) && join(folder, name) !== file);
  const newestFirst = others.sort().reverse();
  for (const name of newestFirst.slice(keep - 1)) await rm(join(folder, name));
}

/** Writes one consistent snapshot of the database, whether or not the stack is running. */
export async function run(path = ".", { keep }: { keep?: number } = {}): Promise<void> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (keep && !isFolder) throw new Error(`--keep needs a folder, and ${path} is none`);
  const file = isFolder ? resolve(path, datedName()) : resolve(path);
  if (existsSync(file)) throw new Error(`${file} exists already, and a backup overwrites nothing`);
  if (!existsSync(dirname(file))) throw new Error(`there is no folder ${dirname(file)}`);
  const dir = await localDataDir();
  if (!existsSync(join(dir, "postgres"))) throw new Error(`there is no database in ${dir}`);

  const running = readStackInfo(dir);
  await (running ? dump(dir, running.databaseUrl, file) : dumpWhileStopped(dir, file));
  if (keep) await removeOlder(file, keep);
  console.log(file);
}
