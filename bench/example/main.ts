// `npm run example`: the blog on three instances behind Varnish, on stores that end with this process.
import { join } from "node:path";
import postgres from "postgres";
import { wholeNumber } from "@/lib/platform/http/fields";
import { type Defer, withCleanUp } from "@/lib/system/clean-up";
import { ensurePrograms } from "@/lib/system/install";
import { assertCanListen } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { findPsql } from "@/lib/system/programs";
import { step } from "@/lib/system/progress";
import { startRedis } from "@/lib/system/redis";
import { newSecret } from "@/lib/system/secrets";
import { stopRequested } from "@/lib/system/signals";
import { BLOG, copySource, installApp, runInApp, startInstance, startVarnish, tempFolder } from "./apps";

async function start(defer: Defer): Promise<void> {
  const { data: port } = wholeNumber(1, 65_535).safeParse(process.env.PORT || "3000");
  if (!port) throw new Error("PORT must be a whole number from 1 to 65535");
  await assertCanListen(port, "127.0.0.1");
  await ensurePrograms(["postgres", "redis", "varnish", "varnish-modules"]);
  const [dir, data] = [await tempFolder(defer), await tempFolder(defer)];
  await copySource(BLOG, dir);
  await step("Packing the library, and installing the blog", () => installApp(dir));

  const database = await step("Starting PostgreSQL and Redis", () => startPostgres({ dir: data, defer }));
  const redis = await startRedis({ dir: data, defer });
  const url = `http://127.0.0.1:${port}`;
  const env = { DATABASE_URL: database.url, REDIS_URL: redis.url, PURGE_URLS: url, PURGE_TOKEN: newSecret() };
  const app = { dir, installedIn: dir, env };
  const sql = postgres(database.url);
  await sql.file(join(dir, "db/posts.sql")).finally(() => sql.end());
  await step("cho-pho-cache install", () => runInApp(app, "cho-pho-cache", ["install"]));
  await step("next build", () => runInApp(app, "next", ["build"]));
  const instances = await step("Starting three instances and Varnish", () =>
    Promise.all([1, 2, 3].map(() => startInstance(app, "/", defer))),
  );
  await startVarnish(app, instances, "/", defer);

  console.log(`
The blog is at ${url}
Its instances are ${instances.join(", ")}

Change a post behind its back, and watch the open page:

  ${findPsql() ?? "psql"} ${database.url} -c "UPDATE posts SET title = 'Changed with plain SQL' WHERE id = 1"

Ctrl-C stops it and deletes its data.`);
}

try {
  const stop = stopRequested();
  await withCleanUp((defer) => Promise.race([start(defer).then(() => stop), stop]));
} catch (error) {
  console.error(`example: ${(error as Error).message}`);
  process.exitCode = 1;
}
// An interrupted start may still be running programs. They are tethered to this process.
process.exit();
