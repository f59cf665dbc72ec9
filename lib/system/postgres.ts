import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { connect } from "@/db/client";
import { clearStaleLock, createCluster, DATABASE_USER, handOver, postgresPrograms } from "./cluster";
import { type Part, type Supervision, startPart } from "./part";
import { freePort } from "./ports";
import { newSecret } from "./secrets";

const DATABASE = "shop";

const SETTINGS = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  shared_buffers: "256MB",
  work_mem: "16MB",
  maintenance_work_mem: "128MB",
  random_page_cost: "1.1",
  // A query's own process works too, and more processes than cores only take turns.
  max_parallel_workers_per_gather: String(Math.min(2, availableParallelism() - 1)),
  // Compiling a query costs more than any of ours takes to run.
  jit: "off",
  timezone: "UTC",
  log_checkpoints: "off",
};

interface PostgresOptions extends Supervision {
  /** The cluster lives in `postgres/` under this folder, and is created if need be. */
  dir: string;
  /** Needed again to reopen an existing cluster. */
  password?: string;
  port?: number;
  settings?: Record<string, string>;
}

async function ensureDatabase(serverUrl: string): Promise<void> {
  const sql = connect(`${serverUrl}/postgres`, { max: 1, query_timeout: 120 });
  try {
    const [found] = await sql`SELECT FROM pg_database WHERE datname = ${DATABASE}`;
    if (!found) await sql`CREATE DATABASE ${sql(DATABASE)}`;
  } finally {
    await sql.end({ timeout: 0 });
  }
}

/** A private, durable PostgreSQL on loopback. */
export async function startPostgres(options: PostgresOptions): Promise<Part & { url: string }> {
  const { dir, password = newSecret(), port = await freePort(), settings, ...supervision } = options;
  const folder = join(dir, "postgres");
  if (!existsSync(folder)) await createCluster(folder, password);
  const command = join(postgresPrograms(folder), "postgres");
  const { path, user, openFolder } = await handOver(folder);
  const serverUrl = `postgres://${DATABASE_USER}:${password}@127.0.0.1:${port}`;
  const flags = Object.entries({ ...SETTINGS, port, ...settings }).map(([name, value]) => `--${name}=${value}`);
  const part = await startPart({
    ...supervision,
    name: "postgres",
    command,
    args: ["-D", path, ...flags],
    options: { ...user, cwd: "/", env: { ...process.env, LC_ALL: "C" } },
    openFolder,
    logFile: join(dir, "postgres.log"),
    // SIGTERM would wait for every client to leave.
    stopSignal: "SIGINT",
    prepare: () => clearStaleLock(folder),
    retryOn: /lock file "postmaster.pid" already exists|shared memory block .* is still in use/,
    probe: () => ensureDatabase(serverUrl),
  });
  return Object.assign(part, { url: `${serverUrl}/${DATABASE}` });
}
