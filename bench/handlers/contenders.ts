import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import postgres, { type Sql } from "postgres";
import { type App, copySource, installApp, runInApp, tempFolder } from "@/bench/example/apps";
import type { Defer } from "@/lib/system/clean-up";
import { freePort } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { step } from "@/lib/system/progress";
import { startRedis } from "@/lib/system/redis";
import { newSecret } from "@/lib/system/secrets";
import { Source } from "./source";

const SITE = join(import.meta.dirname, "site");

/** Each has a folder in `setups/`, which is laid over the site. */
const SETUPS = [
  { folder: "built-in", name: "built in", redisArgs: [] },
  { folder: "trieb", name: "@trieb.work/nextjs-turbo-redis-cache", redisArgs: ["--notify-keyspace-events", "Exe"] },
  { folder: "mrjasonroy", name: "@mrjasonroy/cache-components-cache-handler", redisArgs: [] },
  { folder: "ours", name: "@cho-pho/cache", redisArgs: [] },
] as const;

/** One handler, with its own build of the site, its own source and its own Redis. */
export interface Contender extends App {
  folder: (typeof SETUPS)[number]["folder"];
  name: string;
  source: Source;
  sql: Sql;
  /** The built-in handler has none. */
  redis?: { pid: number; port: number; client: Redis };
}

export async function prepareContenders(defer: Defer): Promise<Contender[]> {
  const installedIn = await tempFolder(defer);
  await copySource(join(SITE, "package.json"), join(installedIn, "package.json"));
  await step("Installing Next.js, both peers and the packed library", () => installApp(installedIn));
  const database = await startPostgres({ dir: await tempFolder(defer), defer });
  const sql = postgres(database.url);
  defer(() => sql.end({ timeout: 1 }));
  await sql`CREATE TABLE posts AS SELECT 'row' AS id, 'old' AS title`;

  const contenders: Contender[] = [];
  for (const { folder, name, redisArgs } of SETUPS) {
    const dir = join(installedIn, folder);
    for (const part of [SITE, join(import.meta.dirname, "setups", folder)]) await copySource(part, dir);
    const source = await Source.start(sql, defer);
    const env = {
      SOURCE_URL: source.url,
      DATABASE_URL: database.url,
      PURGE_URLS: `http://127.0.0.1:${await freePort()}`,
      PURGE_TOKEN: newSecret(),
    };
    const contender: Contender = { folder, name, dir, installedIn, env, source, sql };
    if (folder !== "built-in") {
      const port = await freePort();
      const { pid, url } = await startRedis({ dir, port, args: [...redisArgs], defer });
      const client = new Redis(url);
      defer(() => client.disconnect());
      contender.redis = { pid, port, client };
      contender.env.REDIS_URL = url;
    }
    if (folder === "ours") await runInApp(contender, "cho-pho-cache", ["install"]);
    await step(`Building the site for ${name}`, () => runInApp(contender, "next", ["build"]));
    contenders.push(contender);
  }
  return contenders;
}

/** The milliseconds until `check` holds, or undefined if it does not within the limit. */
export async function timeUntil(check: () => unknown, limitMs: number): Promise<number | undefined> {
  const startedAt = performance.now();
  while (performance.now() - startedAt < limitMs) {
    if (await check()) return performance.now() - startedAt;
    await sleep(10);
  }
  return undefined;
}

export async function read(url: string, limitMs = 30_000): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(limitMs) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

/** Reads the URLs until a whole pass over them makes no load. It says whether that happened. */
export async function warm({ source }: Contender, urls: string[]): Promise<boolean> {
  async function isCached(): Promise<boolean> {
    const before = source.loads();
    for (const url of urls) await read(url);
    return source.loads() === before;
  }
  return (await timeUntil(isCached, 60_000)) !== undefined;
}
