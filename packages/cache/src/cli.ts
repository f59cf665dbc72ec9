import { once } from "node:events";
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { Cache } from "./cache.ts";
import { findConfigFile, loadConfig } from "./config-file.ts";
import { optionsFromEnvironment } from "./environment.ts";
import { explain } from "./explain/explain.ts";
import { watch } from "./explain/watch.ts";
import { connectDatabase } from "./postgres/connect.ts";
import { checkTriggers, grant, install, installSql, uninstall } from "./postgres/index.ts";
import { configuredEdges } from "./purge/edges.ts";
import { sendPurge } from "./purge/send.ts";
import { connectRedis, type RedisClient, refuseClusterNode } from "./redis/connect.ts";
import { atMost } from "./util/wait.ts";

const USAGE = `Usage: cho-pho-cache <command> [--config cache.config.ts] [--app name] [--namespace name] [--cookie name=value]

  install       Create or update the triggers and tables in DATABASE_URL. With no file, it watches every table.
  sql           Print the same SQL, for your own migrations.
  grant <role>  Let an app use the cache as a role that does not own the tables.
  check         Say whether the triggers match the file, and whether Redis and each edge answer.
  explain <url> Say what the running app's answer was made from: its cached values, queries and tags.
  watch         Print invalidations as they happen.
  uninstall     Remove what install made, for every app.

An install replaces the earlier rules of the same app, which by default is the name in package.json.
Settings come from the environment, then .env.local, then .env.`;

interface Given {
  config?: string;
  app?: string;
  namespace?: string;
  cookie?: string;
  /** What follows the command's name. */
  operand?: string;
}

function databaseUrl(): string {
  const { database } = optionsFromEnvironment();
  if (!database) throw new Error("DATABASE_URL is not set");
  return database;
}

async function withRedis<T>(work: (redis: RedisClient) => Promise<T>): Promise<T> {
  const { redis: url } = optionsFromEnvironment();
  if (!url) throw new Error("REDIS_URL is not set");
  const redis = connectRedis(url);
  const answer = once(redis, "ready").then(async () => {
    await refuseClusterNode(redis, "cho-pho-cache");
    return redis.eval("return 1", 1, "cho-pho-cache:check");
  });
  try {
    if (!(await atMost(answer, 3000))) throw new Error("Redis does not answer");
    return await work(redis);
  } finally {
    redis.disconnect();
  }
}

/** The cause in one line. `fetch` wraps it, and a connection that tried several addresses has only a code. */
function describe(error: unknown): string {
  const { message, code, cause } = error as NodeJS.ErrnoException;
  return error instanceof TypeError && cause
    ? describe(cause)
    : String(message || code || error)
        .replace(/\s+/g, " ")
        .trim();
}

/** Prints a line for each part. An edge is asked to purge a tag that no page has. */
async function check({ config: configFile }: Given): Promise<void> {
  const { database, purge = {} } = optionsFromEnvironment();
  const probes = new Map<string, () => Promise<unknown>>([["Redis", () => withRedis(async () => {})]]);
  if (database || configFile || findConfigFile()) {
    probes.set("Triggers", async () => {
      const problem = await checkTriggers(databaseUrl(), await loadConfig(configFile)).catch((error) => {
        throw error.code === "42501"
          ? new Error(`${error.message}. As the tables' owner, run "cho-pho-cache grant <role>"`)
          : error;
      });
      if (problem) throw new Error(`${problem}. Run "cho-pho-cache install"`);
    });
  } else {
    console.log("skipped Triggers: DATABASE_URL is not set, so no table is followed");
  }
  for (const edge of configuredEdges(purge)) probes.set(edge.url, () => sendPurge(edge, ["cho-pho-cache-check"]));
  for (const [name, probe] of probes) {
    try {
      await probe();
      console.log(`ok      ${name}`);
    } catch (error) {
      console.log(`FAILED  ${name}: ${describe(error)}`);
      process.exitCode = 1;
    }
  }
}

const COMMANDS: Record<string, (given: Given) => Promise<void>> = {
  async install({ config: configFile, app }) {
    const config = await loadConfig(configFile);
    const tables = config.exclude
      ? `every table${config.exclude.length > 0 ? ` but ${config.exclude.join(", ")}` : ""}`
      : Object.keys(config.tables).join(", ") || "no table";
    const changed = await install(databaseUrl(), config, { app });
    console.log(changed ? `Installed the triggers on ${tables}.` : "The triggers are up to date.");
  },
  sql: async ({ config, app }) => void process.stdout.write(installSql(await loadConfig(config), { app })),
  check,
  async uninstall() {
    await uninstall(databaseUrl());
    console.log("Removed the triggers and the schema cho_pho_cache.");
  },
  async grant({ operand: role }) {
    if (!role) throw new Error("Name the role that the app connects as: cho-pho-cache grant <role>");
    await grant(databaseUrl(), role);
    console.log(`The role ${role} may now use the cache.`);
  },
  async explain({ operand: url, config: configFile, cookie }) {
    if (!url) throw new Error("Name the page to request: cho-pho-cache explain <url>");
    const [{ database }, config] = [optionsFromEnvironment(), await loadConfig(configFile)];
    const sql = database ? connectDatabase(database) : undefined;
    const lines = await withRedis((redis) => explain(url, { redis, sql, config, cookie })).finally(() => sql?.end());
    console.log(lines.join("\n"));
  },
  async watch({ namespace }) {
    await withRedis(async () => {});
    const cache = new Cache({ purge: {}, ...(namespace && { namespace }) });
    const stopping = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopping.abort());
    await watch(cache, console.log, stopping.signal).finally(() => cache.close());
  },
};

try {
  const options = {
    config: { type: "string" },
    app: { type: "string" },
    namespace: { type: "string" },
    cookie: { type: "string" },
    help: { type: "boolean", short: "h" },
  } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [name = "", ...extra] = positionals;
  const operand = name === "grant" || name === "explain" ? extra.shift() : undefined;
  // A variable that is already set is kept, so the earlier file wins.
  for (const file of [".env.local", ".env"].filter(existsSync)) process.loadEnvFile(file);
  if (values.help) console.log(USAGE);
  else if (Object.hasOwn(COMMANDS, name) && extra.length === 0) await COMMANDS[name]?.({ ...values, operand });
  else throw new Error(`Name one of the commands ${Object.keys(COMMANDS).join(", ")}, or ask for --help`);
} catch (error) {
  console.error(`cho-pho-cache: ${describe(error)}`);
  process.exitCode = 1;
}
