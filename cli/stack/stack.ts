import { join, resolve } from "node:path";
import { LOCAL_PROXIES, localUrl, type Settings } from "@/lib/platform/settings";
import type { Defer } from "@/lib/system/clean-up";
import { ensurePrograms } from "@/lib/system/install";
import type { Supervision } from "@/lib/system/part";
import { assertCanListen, freePort } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { findPsql } from "@/lib/system/programs";
import { step } from "@/lib/system/progress";
import { startRedis } from "@/lib/system/redis";
import { build } from "../build/build";
import { claimDataFolder, type StackInfo } from "./data-folder";
import { prepareDatabase } from "./database";
import { startEdge, startOrigin } from "./servers";

interface Stack {
  info(): StackInfo;
  adminPassword: string;
}

/** Builds, then starts the stores, the origins and the edge, and keeps them running. */
export async function startStack(settings: Settings, dev: boolean, defer: Defer): Promise<Stack> {
  const folder = await claimDataFolder(resolve(settings.DATA_DIR));
  defer(folder.release);
  await assertCanListen(settings.PORT, settings.HOST);
  await ensurePrograms([
    ...(settings.DATABASE_URL ? [] : (["postgres"] as const)),
    ...(settings.REDIS_URL ? [] : (["redis"] as const)),
    ...(settings.EDGE === "varnish" ? (["varnish", "varnish-modules"] as const) : []),
  ]);
  await build({ pages: !dev });

  const { dir, secrets } = folder;
  let ready = false;
  const supervision: Supervision = {
    restart: true,
    defer,
    onSpawn(name, pid) {
      folder.track(name, pid);
      if (ready) folder.publish(info());
    },
  };

  const room = { max_connections: String(100 + 30 * settings.ORIGINS) };
  const postgres = settings.DATABASE_URL
    ? { url: settings.DATABASE_URL, pid: undefined }
    : await step("Starting PostgreSQL", () =>
        startPostgres({ dir, password: secrets.POSTGRES_PASSWORD, settings: room, ...supervision }),
      );
  const redis = settings.REDIS_URL
    ? { url: settings.REDIS_URL, pid: undefined }
    : await step("Starting Redis", () => startRedis({ dir, password: secrets.REDIS_PASSWORD, ...supervision }));
  await step("Preparing the database", () => prepareDatabase(postgres.url, settings));

  const edgeUrl = localUrl(settings);
  const ports = await Promise.all(Array.from({ length: settings.ORIGINS }, freePort));
  const originUrls = ports.map((PORT) => localUrl({ HOST: "127.0.0.1", PORT }));
  const env = {
    NODE_ENV: dev ? "development" : "production",
    HOST: settings.HOST,
    PORT: String(settings.PORT),
    PUBLIC_URL: settings.PUBLIC_URL,
    DATA_DIR: dir,
    DATABASE_URL: postgres.url,
    REDIS_URL: redis.url,
    ORIGIN_URLS: originUrls.join(),
    // The edge and a local Caddy stay trusted when the setting lists only a CDN. Else all shoppers would share one address.
    TRUSTED_PROXIES: [...LOCAL_PROXIES, ...settings.TRUSTED_PROXIES].join(),
    PURGE_URLS: (settings.PURGE_URLS ?? [edgeUrl]).join(),
    PURGE_TOKEN: settings.PURGE_TOKEN ?? secrets.PURGE_TOKEN,
    ADMIN_PASSWORD: settings.ADMIN_PASSWORD ?? secrets.ADMIN_PASSWORD,
    ADMIN_TOKEN: settings.ADMIN_TOKEN ?? secrets.ADMIN_TOKEN,
  };
  const [edge, ...origins] = await step("Starting the origins and the edge", () =>
    Promise.all([
      startEdge(env, supervision, join(dir, "varnish.log")),
      ...originUrls.map((url, n) => startOrigin(`origin-${n + 1}`, url, env, supervision)),
    ]),
  );
  // The edge stops first, then all origins at once. Stopping a part twice does no harm.
  defer(() => Promise.all(origins.map((origin) => origin.stop())));
  defer(edge.stop);

  const info = (): StackInfo => ({
    pid: process.pid,
    edgeUrl,
    edgePid: edge.pid,
    originUrls,
    originPids: origins.map(({ pid }) => pid),
    databaseUrl: postgres.url,
    postgresPid: postgres.pid,
    psqlPath: findPsql(),
    redisUrl: redis.url,
    redisPid: redis.pid,
    adminToken: env.ADMIN_TOKEN,
    purgeToken: env.PURGE_TOKEN,
  });
  folder.publish(info());
  ready = true;
  return { info, adminPassword: env.ADMIN_PASSWORD };
}
