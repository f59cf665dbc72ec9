import type { CacheConfig } from "../config.ts";

export interface NextCacheOptions {
  /** The triggers to expect. By default it is the `cache.config.ts` of the working directory, if there is one. */
  config?: CacheConfig;
  /** False runs on Redis alone, and ignores `DATABASE_URL`. */
  database?: false;
  /** Begins every Redis key. Apps that share a Redis need one each. */
  namespace?: string;
  /** The size of each process's memory tier. */
  memoryBytes?: number;
}

/** Next.js gives a handler no options, so they travel as JSON under this name. */
export const OPTIONS_VARIABLE = "CHO_PHO_CACHE_OPTIONS";

/** A standalone server does not run `next.config`. It has only the configuration that the build wrote down. */
export function readOptions(): NextCacheOptions {
  const standalone = JSON.parse(process.env.__NEXT_PRIVATE_STANDALONE_CONFIG ?? "{}");
  return JSON.parse(standalone.env?.[OPTIONS_VARIABLE] ?? process.env[OPTIONS_VARIABLE] ?? "{}");
}
