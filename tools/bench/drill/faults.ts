import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Sql } from "@/db/client";
import type { OwnStack } from "@/tests/support/launch";
import type { SentinelGroup } from "@/tests/support/sentinel";

export interface Target {
  stack: OwnStack;
  sql: Sql;
  redis: Redis;
  /** How long a fault that does not mend itself is left in place. */
  holdMs: number;
}

/** Resolves when the fault ends. What was killed is left for the stack to start again. */
export type Fault = (target: Target) => Promise<unknown>;

async function freeze(pids: (number | undefined)[], holdMs: number, then: NodeJS.Signals): Promise<void> {
  for (const pid of pids) process.kill(pid as number, "SIGSTOP");
  await sleep(holdMs);
  for (const pid of pids) process.kill(pid as number, then);
}

const kill = async (pid: number | undefined, signal = "SIGKILL"): Promise<unknown> =>
  process.kill(pid as number, signal);

export const restoreOldSnapshot: Fault = async ({ stack, redis, holdMs }) => {
  await redis.save();
  await sleep(holdMs);
  await kill(stack.current().redisPid);
  // The next command waits for the new server, which has read the file by then.
  await redis.ping().finally(() => rm(join(stack.dataDir, "redis/dump.rdb")));
};

/** The old master comes back, still holding the values that were deleted on the new one. */
export async function failOver({ master, promoted }: SentinelGroup): Promise<void> {
  await kill(master.pid, "SIGSTOP");
  await promoted().finally(() => kill(master.pid, "SIGCONT"));
}

export const ALL_ORIGINS_DOWN = "Every origin frozen, then killed";

export const FAULTS: Record<string, Fault> = {
  "No fault": ({ holdMs }) => sleep(holdMs),
  "Redis frozen": ({ stack, holdMs }) => freeze([stack.current().redisPid], holdMs, "SIGCONT"),
  "Redis killed": ({ stack }) => kill(stack.current().redisPid),
  "Redis emptied": ({ redis }) => redis.flushall(),
  async "Redis full"({ redis, holdMs }) {
    const before = (await redis.config("GET", "maxmemory", "maxmemory-policy")) as string[];
    await redis.config("SET", "maxmemory-policy", "noeviction", "maxmemory", "1");
    await sleep(holdMs);
    await redis.config("SET", ...before);
  },
  "Redis restarted from an old snapshot": restoreOldSnapshot,
  "One origin frozen": ({ stack, holdMs }) => freeze([stack.current().originPids[0]], holdMs, "SIGCONT"),
  "One origin killed": ({ stack }) => kill(stack.current().originPids[1]),
  [ALL_ORIGINS_DOWN]: ({ stack, holdMs }) => freeze(stack.current().originPids, holdMs, "SIGKILL"),
  "Edge killed": ({ stack }) => kill(stack.current().edgePid),
  // An immediate shutdown: PostgreSQL comes back through crash recovery.
  "PostgreSQL restarted": ({ stack }) => kill(stack.current().postgresPid, "SIGQUIT"),
};
