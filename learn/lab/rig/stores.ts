import { type ChildProcess, spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Defer } from "@/lib/system/clean-up";
import { startPostgres } from "@/lib/system/postgres";
import { startRedis } from "@/lib/system/redis";

export interface Stores {
  /** The settings that point a shop at them. */
  env: { DATABASE_URL: string; REDIS_URL: string };
  killRedis(): Promise<void>;
}

/** A new PostgreSQL and a new Redis in a temporary folder. Both end with this process, however it ends. */
export async function startStores(defer: Defer): Promise<Stores> {
  const dir = await mkdtemp(join(tmpdir(), "cho-pho-lab-"));
  const sweeper = sweepAfterUs(dir);
  defer(() => rm(dir, { recursive: true, force: true }).then(() => sweeper.kill()));
  const postgres = await startPostgres({ dir, defer, settings: { shared_buffers: "64MB", max_connections: "400" } });
  const redis = await startRedis({ dir, defer });
  return {
    env: { DATABASE_URL: postgres.url, REDIS_URL: redis.url },
    async killRedis() {
      process.kill(redis.pid, "SIGKILL");
      await redis.stop();
    },
  };
}

/** Removes the folder if this process is killed: a shell waits for our end of a pipe to close, then for PostgreSQL. */
function sweepAfterUs(dir: string): ChildProcess {
  const script = `
    read _
    for _ in $(seq 30); do sleep 1; [ -e "$0/postgres/postmaster.pid" ] || { rm -rf "$0" && exit; }; done
    rm -rf "$0"`;
  return spawn("/bin/sh", ["-c", script, dir], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
}
