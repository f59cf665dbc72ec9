import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "@/lib/platform/paths";
import { readSettings } from "@/lib/platform/settings";
import { build } from "../build/build";

/** Becomes the origin, in this process, so that a container's signals reach it. */
export async function run(): Promise<void> {
  const { DATABASE_URL, REDIS_URL } = readSettings();
  if (!DATABASE_URL || !REDIS_URL) throw new Error('serve needs DATABASE_URL and REDIS_URL; "start" brings its own');
  await build();
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  process.chdir(ROOT);
  await import(pathToFileURL(join(ROOT, "dist/server.js")).href);
}
