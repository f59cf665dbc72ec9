import { join } from "node:path";
import { Redis } from "ioredis";
import { answers } from "@/cli/stack/servers";
import { connect, type Sql } from "@/db/client";
import { ROOT } from "@/lib/platform/paths";
import type { Defer } from "@/lib/system/clean-up";
import { startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { type Link, startLink } from "@/packages/cache/tests/support/link";
import { cleanEnv, type Env, type OwnStack, startStack } from "@/tests/support/launch";

/** A shop that the drill has started for itself, on loopback and in a temporary folder. */
export interface Target {
  stack: OwnStack;
  sql: Sql;
  /** Every origin, whether or not the edge knows it. */
  originUrls: string[];
}

export async function startTarget(env: Env, defer: Defer): Promise<Target> {
  const stack = await startStack(env);
  defer(stack.stop);
  const sql = connect(stack.databaseUrl);
  defer(() => sql.end({ timeout: 1 }));
  return { stack, sql, originUrls: stack.originUrls };
}

/** A client whose commands wait for a Redis that is away. */
export function patientRedis({ stack }: Target, defer: Defer): Redis {
  const redis = new Redis(stack.redisUrl, { maxRetriesPerRequest: null }).on("error", () => {});
  defer(() => redis.disconnect());
  return redis;
}

export interface LinkedOrigin {
  url: string;
  toRedis: Link;
  toPostgres: Link;
}

/** One more origin, which reaches each store through a link of its own. */
export async function startLinkedOrigin({ stack }: Target, env: Env, defer: Defer): Promise<LinkedOrigin> {
  const [toRedis, toPostgres] = await Promise.all([startLink(stack.redisUrl), startLink(stack.databaseUrl)]);
  defer(toRedis.close);
  defer(toPostgres.close);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const settings = cleanEnv({
    ...env,
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    HOST: "127.0.0.1",
    PORT: String(port),
    PUBLIC_URL: stack.edgeUrl,
    DATA_DIR: stack.dataDir,
    DATABASE_URL: toPostgres.url,
    REDIS_URL: toRedis.url,
    PURGE_URLS: stack.edgeUrl,
    PURGE_TOKEN: stack.purgeToken,
    ADMIN_PASSWORD: stack.adminPassword,
    ADMIN_TOKEN: stack.adminToken,
  });
  await startPart({
    name: "linked origin",
    command: process.execPath,
    args: [join(ROOT, "dist/server.js")],
    options: { cwd: ROOT, env: settings },
    logFile: join(stack.dataDir, "linked-origin.log"),
    probe: () => answers(`${url}/readyz`),
    defer,
  });
  return { url, toRedis, toPostgres };
}
