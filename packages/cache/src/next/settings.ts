import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { CacheConfig } from "../config.ts";
import { BUILD_NOTE, standaloneConfig } from "./internals/config.ts";

export interface NextCacheOptions {
  /** The triggers to expect. By default it is the `cache.config.ts` beside `next.config`, if there is one. */
  config?: CacheConfig;
  /** False runs on Redis alone, and ignores `DATABASE_URL`. */
  database?: false;
  /** Begins every Redis key. Apps that share a Redis need one each. */
  namespace?: string;
  /** The size of each process's memory tier. */
  memoryBytes?: number;
  /** How much room the values may take in Redis. */
  redisBytes?: number;
}

/** Next.js gives a handler no options, so they travel as JSON under this name. */
export const OPTIONS_VARIABLE = "CHO_PHO_CACHE_OPTIONS";
/** Where `next start` finds the build. */
export const BUILD_VARIABLE = "CHO_PHO_CACHE_BUILD";

const OPTIONS_FILE = `${BUILD_NOTE}.options`;

/** A standalone server does not run `next.config`, so the build leaves it the options. */
export const saveOptions = (distDir: string, json: string): void => writeFileSync(join(distDir, OPTIONS_FILE), json);

export function readSettings(): { options: NextCacheOptions; distDir: string } {
  const standalone = standaloneConfig();
  const distDir = resolve(standalone?.distDir ?? process.env[BUILD_VARIABLE] ?? ".next");
  const json = standalone ? readFileSync(join(distDir, OPTIONS_FILE), "utf8") : process.env[OPTIONS_VARIABLE];
  return { options: JSON.parse(json ?? "{}"), distDir };
}
