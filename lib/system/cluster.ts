import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readlinkSync, realpathSync, rmSync, statSync } from "node:fs";
import { mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { startTime } from "./pid-file";
import { PROGRAMS, programPath } from "./programs";
import { runProgram } from "./run";

export const DATABASE_USER = "shop";

const outputOf = (command: string, ...args: string[]): string => spawnSync(command, args).stdout?.toString() ?? "";

/** The folder of PostgreSQL's programs, in the major version that wrote `folder` if that exists. */
export function postgresPrograms(folder: string): string {
  const versionFile = join(folder, "PG_VERSION");
  if (!existsSync(versionFile)) return dirname(realpathSync(programPath("postgres")));
  const wanted = readFileSync(versionFile, "utf8").trim();
  const installed = PROGRAMS.postgres.find().map((path) => ({ path, major: outputOf(path, "-V").match(/\d+/)?.[0] }));
  const match = installed.find(({ major }) => major === wanted);
  if (match) return dirname(realpathSync(match.path));
  throw new Error(
    `${folder} was written by PostgreSQL ${wanted}, and this machine has version ${installed[0]?.major}. ` +
      `It is untouched. Install PostgreSQL ${wanted}, or restore a backup into a new DATA_DIR.`,
  );
}

/**
 * Whether the process may be this cluster's server, whose working directory is `folder`. If that cannot be read, it may
 * be.
 */
function mayBeServing(pid: number, folder: string): boolean {
  if (!(pid > 0 && startTime(pid))) return false;
  try {
    return readlinkSync(`/proc/${pid}/cwd`) === realpathSync(folder);
  } catch {
    return true;
  }
}

/**
 * Removes the `postmaster.pid` of a killed server. PostgreSQL will not if the file is empty, or its pid is a zombie's or
 * has been reused. It still finds that server's surviving backends, by their shared memory.
 */
export function clearStaleLock(folder: string): void {
  const file = join(folder, "postmaster.pid");
  if (!existsSync(file)) return;
  // A server in single-user mode writes its pid as a negative number.
  const pid = Math.abs(Number.parseInt(readFileSync(file, "utf8"), 10));
  if (!mayBeServing(pid, folder)) rmSync(file, { force: true });
}

interface Access {
  /** The folder's path as the server must spell it. */
  path: string;
  user?: { uid: number; gid: number };
  openFolder?: string;
}

/**
 * PostgreSQL refuses to run as root, and another user may be unable to reach `folder`, as under a mode-700 home.
 * So root opens the folder, and the server goes in through that descriptor. No permission is loosened.
 */
export async function handOver(folder: string): Promise<Access> {
  if (process.getuid?.() !== 0) return { path: folder };
  if (statSync(folder).uid === 0) {
    const name = outputOf("id", "-u", "postgres") ? "postgres" : "nobody";
    await runProgram("chown", ["-R", `${name}:${outputOf("id", "-g", name).trim()}`, folder]);
  }
  const { uid, gid } = statSync(folder);
  const user = { uid, gid };
  return process.platform === "linux" ? { path: "/proc/self/fd/3", user, openFolder: folder } : { path: folder, user };
}

/** Creates a cluster beside `folder` and renames it into place, so that an interrupted start leaves no half of one. */
export async function createCluster(folder: string, password: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(join(draft, "data"), { recursive: true, mode: 0o700 });
  await writeFile(join(draft, "password"), password, { mode: 0o600 });
  const { path, user } = await handOver(draft);
  const handle = await open(draft);
  const args = [`--pgdata=${path}/data`, `--username=${DATABASE_USER}`, `--pwfile=${path}/password`];
  await runProgram(
    join(postgresPrograms(folder), "initdb"),
    [...args, "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"],
    { ...user, cwd: "/", stdio: ["ignore", "ignore", "pipe", handle.fd] },
  ).finally(() => handle.close());
  await rename(join(draft, "data"), folder);
  await rm(draft, { recursive: true });
}
