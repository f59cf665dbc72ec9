// Throwaway PostgreSQL and Redis servers on loopback.
import { type ChildProcess, execFile, type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort, fromTemplate } from "./machine.ts";

export interface Server {
  url: string;
  /** Changes when the server is started again. */
  readonly pid: number;
  stop(): Promise<void>;
}

export const newPassword = (): string => randomBytes(16).toString("hex");

const OFF_PATH = ["/usr/sbin", "/opt/homebrew/bin", "/Applications/Google Chrome.app/Contents/MacOS"];

/** Package managers keep PostgreSQL off the PATH, in a folder for each version. */
export function findProgram(...names: string[]): string {
  const versions = ["/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt"]
    .filter(existsSync)
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name, "bin")))
    .filter((folder) => /postgresql|pgsql/.test(folder))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...OFF_PATH, ...versions];
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`${names[0]} is not installed`);
  return path;
}

/** One of PostgreSQL's programs, in the server's own version. */
export const postgresProgram = (name: string): string => join(dirname(realpathSync(findProgram("postgres"))), name);

interface Command extends Pick<SpawnOptions, "cwd" | "uid" | "gid"> {
  url: string;
  program: string;
  args: string[];
  /** Start it again whenever a test kills it. */
  restart: boolean;
}

/** Resolves once the server says that it is ready. Both kinds shut down at once on SIGINT. */
async function serve({ url, program, args, restart, ...options }: Command): Promise<Server> {
  let child: ChildProcess;
  let exited: Promise<unknown>;
  let stopped = false;

  function start(): Promise<void> {
    child = spawn(program, args, { ...options, env: { ...process.env, LC_ALL: "C" } });
    // Should this process be killed, the shell's input closes and it ends the server.
    const watchdog = spawn("/bin/sh", ["-c", `read _; kill -INT ${child.pid}; kill -CONT ${child.pid}`]);
    exited = once(child, "exit").finally(() => watchdog.kill("SIGKILL"));
    let log = "";
    return new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr])
        stream?.on("data", (text) => {
          log = log.slice(-2000) + text;
          if (/ready to accept (read-only )?connections/i.test(log)) resolve();
        });
      exited.then(() => reject(new Error(`${program} did not start:\n${log}`)), reject);
    });
  }

  async function keepRunning(): Promise<void> {
    await exited.then(() => sleep(100));
    if (stopped) return;
    await start().catch(console.error);
    return keepRunning();
  }

  await start();
  if (restart) void keepRunning();
  return {
    url,
    get pid() {
      return child.pid as number;
    },
    async stop() {
      stopped = true;
      for (const signal of ["SIGINT", "SIGCONT"] as const) child.kill(signal);
      await exited;
    },
  };
}

interface RedisOptions {
  dir: string;
  password?: string;
  port?: number;
  args?: string[];
  restart?: boolean;
}

/** A Redis that saves nothing and evicts when full, as a cache's would. */
export async function startRedis(options: RedisOptions): Promise<Server> {
  const { dir, password = newPassword(), port = await freePort(), args = [], restart = false } = options;
  mkdirSync(dir, { recursive: true });
  // In a file, because any user can read a command line.
  const config = `bind 127.0.0.1\nport ${port}\nrequirepass ${password}\nsave ""\nmaxmemory 256mb\nmaxmemory-policy allkeys-lru\n`;
  writeFileSync(join(dir, "redis.conf"), config, { mode: 0o600 });
  const program = findProgram("redis-server", "valkey-server");
  const url = `redis://:${password}@127.0.0.1:${port}`;
  return serve({ url, program, args: ["redis.conf", ...args], cwd: dir, restart });
}

/** PostgreSQL refuses to run as root, so root hands the folder to another user. */
function ownerOf(dir: string): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(spawnSync("id", [flag, "nobody"]).stdout)) as [number, number];
  chownSync(dir, uid, gid);
  return { uid, gid };
}

/** An empty PostgreSQL in `dir`, which keeps nothing safe from a power cut, or a streaming replica of `primary`. */
export async function startPostgres(dir: string, primary?: string): Promise<Server> {
  const [data, port, options] = [join(dir, "data"), await freePort(), { ...ownerOf(dir), cwd: dir }];
  const passwordFile = join(data, "password");
  const backup = ["-D", "data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync"];
  if (primary) await promisify(execFile)(postgresProgram("pg_basebackup"), ["-d", primary, ...backup], options);
  else
    await fromTemplate("empty-postgres", data, async () => {
      writeFileSync(join(dir, "password"), newPassword());
      const args = "-D data -U tester --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-sync";
      await promisify(execFile)(postgresProgram("initdb"), args.split(" "), options);
      renameSync(join(dir, "password"), passwordFile);
    });
  const settings = "listen_addresses=127.0.0.1 unix_socket_directories= fsync=off jit=off timezone=UTC";
  return serve({
    ...options,
    url: `postgres://tester:${readFileSync(passwordFile)}@127.0.0.1:${port}/postgres`,
    program: postgresProgram("postgres"),
    args: ["-D", data, `--port=${port}`, ...settings.split(" ").map((setting) => `--${setting}`)],
    restart: true,
  });
}
