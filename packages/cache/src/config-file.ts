import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { createJiti } from "jiti";
import { type CacheConfig, defineConfig, NO_RULES } from "./config.ts";

const CONFIG_FILES = ["ts", "mts", "js", "mjs"].map((ending) => `cache.config.${ending}`);

/** The folder's configuration file, if it has one. */
export const findConfigFile = (folder = "."): string | undefined =>
  CONFIG_FILES.map((name) => join(folder, name)).find(existsSync);

export async function loadConfig(file = findConfigFile()): Promise<CacheConfig> {
  if (file === undefined) return NO_RULES;
  if (!existsSync(file)) throw new Error(`There is no ${file} here. Name the file with --config`);
  return defineConfig(await loaderOf(file).import<CacheConfig>(resolve(file), { default: true }));
}

/** For a caller that cannot wait. The file may then have no top-level `await`. */
export function loadConfigSync(file: string): CacheConfig {
  const loaded = loaderOf(file)(resolve(file));
  return defineConfig(loaded.default ?? loaded);
}

/** Only the app's own files need compiling. */
const loaderOf = (file: string) =>
  createJiti(resolve(file), { fsCache: false, tsconfigPaths: true, nativeModules: ["@cho-pho/cache", "drizzle-orm"] });
