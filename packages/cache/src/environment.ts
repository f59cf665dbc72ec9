import type { CacheOptions } from "./options.ts";

/** The options that `REDIS_URL`, `DATABASE_URL`, `PURGE_URLS`, `PURGE_TOKEN` and `CDN_API_TOKEN` give. */
export function optionsFromEnvironment(): Pick<CacheOptions, "purge"> & { redis?: string; database?: string } {
  const { env } = process;
  return {
    redis: env.REDIS_URL || undefined,
    database: env.DATABASE_URL || undefined,
    purge: {
      urls: env.PURGE_URLS?.split(/[\s,]+/).filter(Boolean),
      token: env.PURGE_TOKEN || undefined,
      cdnToken: env.CDN_API_TOKEN || undefined,
    },
  };
}
