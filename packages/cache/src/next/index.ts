import { fileURLToPath } from "node:url";
import type { NextConfig } from "next";
import { defineConfig } from "../config.ts";
import { findConfigFile, loadConfigSync } from "../config-file.ts";
import { type NextCacheOptions, OPTIONS_VARIABLE } from "./settings.ts";

export type { NextCacheOptions };

type ConfigFunction = (phase: string, context: { defaultConfig: NextConfig }) => NextConfig | Promise<NextConfig>;

const CHECKS: Record<keyof NextCacheOptions, [expected: string, check: (value: unknown) => unknown]> = {
  config: ["the result of defineConfig", (value) => defineConfig(value as never)],
  database: ["false. The database's URL belongs in DATABASE_URL", (value) => value === false],
  namespace: ["a string that is not empty", (value) => typeof value === "string" && value],
  memoryBytes: ["a whole number of bytes", (value) => Number.isSafeInteger(value) && Number(value) >= 0],
};

const handlerPath = (name: string): string => fileURLToPath(new URL(`../../handlers/${name}.js`, import.meta.url));

/** Puts all of Next.js's server caches in memory and Redis, where they follow PostgreSQL and purge the edges. */
export function withCache(nextConfig: ConfigFunction, options?: NextCacheOptions): ConfigFunction;
export function withCache(nextConfig?: NextConfig, options?: NextCacheOptions): NextConfig;
export function withCache(
  nextConfig: NextConfig | ConfigFunction = {},
  options: NextCacheOptions = {},
): NextConfig | ConfigFunction {
  if (typeof nextConfig === "function")
    return async (phase, context) => withCache(await nextConfig(phase, context), options);

  const { cacheHandler, cacheHandlers, env } = nextConfig;
  if (cacheHandler || cacheHandlers?.default || cacheHandlers?.remote)
    throw new Error("withCache sets cacheHandler and cacheHandlers itself. Remove yours from next.config");
  checkOptions(options);
  const file = options.config || options.database === false ? undefined : findConfigFile();
  const json = JSON.stringify(file ? { ...options, config: loadConfigSync(file) } : options);
  process.env[OPTIONS_VARIABLE] = json;
  return {
    ...nextConfig,
    cacheHandler: handlerPath("incremental"),
    cacheHandlers: { ...cacheHandlers, default: handlerPath("use-cache"), remote: handlerPath("use-cache") },
    env: { ...env, [OPTIONS_VARIABLE]: json },
  };
}

function checkOptions(options: NextCacheOptions): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(CHECKS, name))
      throw new Error(`withCache has no option "${name}". The options are ${Object.keys(CHECKS).join(", ")}`);
    const [expected, check] = CHECKS[name as keyof NextCacheOptions];
    if (value !== undefined && !check(value)) throw new Error(`withCache needs "${name}" to be ${expected}`);
  }
}
