import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { type Part, startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { programPath } from "@/lib/system/programs";
import { pingRedis, startRedis } from "@/lib/system/redis";
import { newSecret } from "@/lib/system/secrets";

export interface SentinelGroup {
  /** For REDIS_URL. */
  url: string;
  master: Part & { url: string };
  replica: Part & { url: string };
  /** Resolves once the sentinel names the replica as master, which it does after the master dies or freezes. */
  promoted(): Promise<void>;
  stop(): Promise<void>;
}

/** A master, its replica and one sentinel, in `dir`. It resolves once a failover is possible. */
export async function startSentinelGroup(dir: string): Promise<SentinelGroup> {
  const [password, sentinelPassword] = [newSecret(), newSecret()];
  const [masterPort, replicaPort, port] = [await freePort(), await freePort(), await freePort()];
  const args = ["--masterauth", password, "--repl-diskless-sync-delay", "0"];
  const master = await startRedis({ dir: join(dir, "master"), password, port: masterPort, args });
  const follow = [...args, "--replicaof", "127.0.0.1", String(masterPort)];
  const replica = await startRedis({ dir: join(dir, "replica"), password, port: replicaPort, args: follow });
  await until(replica.url, async (redis) => (await redis.info("replication")).includes("master_link_status:up"));

  const cwd = join(dir, "sentinel");
  mkdirSync(cwd);
  writeFileSync(
    join(cwd, "sentinel.conf"),
    `bind 127.0.0.1
     port ${port}
     requirepass ${sentinelPassword}
     sentinel monitor shop 127.0.0.1 ${masterPort} 1
     sentinel auth-pass shop ${password}
     sentinel down-after-milliseconds shop 2000
     sentinel failover-timeout shop 5000`,
  );
  const sentinelUrl = `redis://:${sentinelPassword}@127.0.0.1:${port}`;
  const sentinel = await startPart({
    name: "sentinel",
    command: programPath("redis"),
    args: ["sentinel.conf", "--sentinel"],
    options: { cwd },
    logFile: join(cwd, "log"),
    probe: () => pingRedis(sentinelUrl),
  });
  const says = (question: string, pattern: string) =>
    until(sentinelUrl, async (redis) =>
      JSON.stringify(await redis.call("SENTINEL", question, "shop")).includes(pattern),
    );
  await says("replicas", '"ok"');

  return {
    url: `redis+sentinel://:${password}@127.0.0.1:${port}/shop?sentinelPassword=${sentinelPassword}`,
    master,
    replica,
    promoted: () => says("get-master-addr-by-name", `"${replicaPort}"`),
    async stop() {
      await Promise.all([sentinel, master, replica].map((part) => part.stop()));
    },
  };
}

async function until(url: string, holds: (redis: Redis) => Promise<boolean>): Promise<void> {
  const redis = new Redis(url);
  const signal = AbortSignal.timeout(60_000);
  try {
    while (!(await holds(redis))) await sleep(50, null, { signal });
  } finally {
    redis.disconnect();
  }
}
