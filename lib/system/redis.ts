import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Redis } from "ioredis";
import { type Part, type Supervision, startPart } from "./part";
import { freePort } from "./ports";
import { programPath } from "./programs";
import { newSecret } from "./secrets";

/** A cache and nothing else: it saves nothing, and evicts when full. */
export const REDIS_AS_CACHE = ["--save", "", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"];

export interface RedisOptions extends Supervision {
  /** Redis works in `redis/` under this folder. */
  dir: string;
  password?: string;
  port?: number;
  /** More arguments for redis-server, which override ours: `["--maxmemory", "4mb"]`. */
  args?: string[];
}

export async function pingRedis(url: string): Promise<void> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: null, enableReadyCheck: false }).on(
    "error",
    () => {},
  );
  await redis
    .connect()
    .then(() => redis.ping())
    .finally(() => redis.disconnect());
}

/** A private Redis on loopback. */
export async function startRedis(options: RedisOptions): Promise<Part & { url: string }> {
  const { dir, password = newSecret(), port = await freePort(), args = [], ...supervision } = options;
  const folder = join(dir, "redis");
  await mkdir(folder, { recursive: true });
  // In a file, because any user can read a command line.
  await writeFile(join(folder, "redis.conf"), `requirepass ${password}\n`, { mode: 0o600 });
  const url = `redis://:${password}@127.0.0.1:${port}`;
  const part = await startPart({
    ...supervision,
    name: "redis",
    command: programPath("redis"),
    args: ["redis.conf", "--bind", "127.0.0.1", "--port", String(port), ...REDIS_AS_CACHE, ...args],
    options: { cwd: folder, env: { ...process.env, LC_ALL: "C" } },
    logFile: join(dir, "redis.log"),
    probe: () => pingRedis(url),
  });
  return Object.assign(part, { url });
}
