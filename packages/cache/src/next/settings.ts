import { resolve } from "node:path";
import type { CacheConfig } from "../config.ts";
import { readBuildNote } from "./build-note.ts";
import { standaloneConfig } from "./internals/config.ts";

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

export function readSettings(): { options: NextCacheOptions; distDir: string } {
  const standalone = standaloneConfig();
  const distDir = resolve(standalone?.distDir ?? process.env[BUILD_VARIABLE] ?? ".next");
  const options = standalone ? readBuildNote(distDir).options : JSON.parse(process.env[OPTIONS_VARIABLE] ?? "{}");
  return { options, distDir };
}
