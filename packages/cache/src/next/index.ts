import { resolve } from "node:path";
import type { NextConfig } from "next";
import { type Check, defineConfig, faultInOptions } from "../config.ts";
import { findConfigFile, loadConfigSync } from "../config-file.ts";
import { writeBuildNote } from "./build-note.ts";
import { projectFolder, withHandlers } from "./internals/config.ts";
import { checkNext, installedNext } from "./internals/version.ts";
import { BUILD_VARIABLE, type NextCacheOptions, OPTIONS_VARIABLE } from "./settings.ts";

export type { NextCacheOptions };

type ConfigFunction = (phase: string, context: { defaultConfig: NextConfig }) => NextConfig | Promise<NextConfig>;

const BYTES: Check = ["a whole number of bytes", (value) => Number.isSafeInteger(value) && Number(value) >= 0];

const CHECKS: Record<keyof NextCacheOptions, Check> = {
  config: ["the result of defineConfig", (value) => defineConfig(value as never)],
  database: ["false. The database's URL belongs in DATABASE_URL", (value) => value === false],
  namespace: ["a string that is not empty", (value) => typeof value === "string" && value],
  memoryBytes: BYTES,
  redisBytes: BYTES,
};

/** Puts all of Next.js's server caches in memory and Redis, where they follow PostgreSQL and purge the edges. */
export function withCache(nextConfig: ConfigFunction, options?: NextCacheOptions): ConfigFunction;
export function withCache(nextConfig?: NextConfig, options?: NextCacheOptions): NextConfig;
export function withCache(
  nextConfig: NextConfig | ConfigFunction = {},
  options: NextCacheOptions = {},
): NextConfig | ConfigFunction {
  const folder = projectFolder();
  if (typeof nextConfig !== "function") return configure(nextConfig, options, folder);
  return async (phase, context) => configure(await nextConfig(phase, context), options, folder);
}

function configure(nextConfig: NextConfig, options: NextCacheOptions, folder: string): NextConfig {
  const version = installedNext();
  checkNext(version);
  const fault = faultInOptions(options, CHECKS);
  if (fault) throw new Error(`withCache ${fault}`);
  const { compiler, distDir = ".next" } = nextConfig;
  const file = options.config || options.database === false ? undefined : findConfigFile(folder);
  const json = JSON.stringify(file ? { ...options, config: loadConfigSync(file) } : options);
  Object.assign(process.env, { [OPTIONS_VARIABLE]: json, [BUILD_VARIABLE]: resolve(folder, distDir) });
  return {
    ...withHandlers(nextConfig, version, folder),
    compiler: {
      ...compiler,
      async runAfterProductionCompile(build) {
        writeBuildNote(build.distDir, JSON.parse(json), build.projectDir);
        await compiler?.runAfterProductionCompile?.(build);
      },
    },
  };
}
