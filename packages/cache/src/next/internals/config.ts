import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { NextConfig } from "next";
import { filesUnder } from "../files.ts";
import type { NextVersion } from "./version.ts";

const handlerPath = (name: string): string => fileURLToPath(new URL(`../../../handlers/${name}.js`, import.meta.url));

const USE_CACHE_FLAGS = ["cacheComponents", "useCache", "dynamicIO"];

function hasEdgeRoute(folder: string): boolean {
  const files = ["app", "src/app"].flatMap((name) => filesUnder(join(folder, name)));
  return files.some((file) => /\.[jt]sx?$/.test(file) && /runtime\s*=\s*["']edge/.test(readFileSync(file, "utf8")));
}

/** The configuration with the library's handlers in it, under the names that this version reads. */
export function withHandlers(config: NextConfig, { name, number }: NextVersion, folder = "."): NextConfig {
  const { cacheHandler, cacheHandlers, cacheComponents, experimental = {} } = config;
  if (cacheHandler || cacheHandlers?.default || cacheHandlers?.remote)
    throw new Error("withCache sets cacheHandler and cacheHandlers itself. Remove yours from next.config");
  const [incremental, useCache] = [handlerPath("incremental"), handlerPath("use-cache")];
  const hasUseCache = cacheComponents || USE_CACHE_FLAGS.some((flag) => Reflect.get(experimental, flag));
  // There, Turbopack cannot compile an edge route handler once any `cacheHandlers` are set.
  if ([1602, 1603, 1604].includes(number) && !hasUseCache && hasEdgeRoute(folder))
    return { ...config, cacheHandler: incremental };
  if (number >= 1600) {
    const handlers = { ...cacheHandlers, default: useCache, remote: useCache };
    return { ...config, cacheHandler: incremental, cacheHandlers: handlers };
  }
  if (hasUseCache) throw new Error(`@cho-pho/cache needs Next.js 16 for 'use cache', and this is Next.js ${name}`);
  // Nothing is cached in this one. It is loaded when the server starts, where `cacheHandler` waits for a request, and
  // the edges need their purges before that.
  const starter = { cacheHandlers: { "cho-pho-cache": useCache } };
  return { ...config, cacheHandler: incremental, experimental: { ...experimental, ...starter } };
}

/** The app's folder. Next.js does not tell its configuration, and `next build apps/web` runs in another. */
export function projectFolder(): string {
  const caller = /(file:\/\/\/.*|(?<=[( ])(?:\/|\w:\\).*)next\.config\.[\w.]+/.exec(new Error().stack ?? "")?.[0];
  return caller ? dirname(caller.startsWith("file:") ? fileURLToPath(caller) : caller) : process.cwd();
}

/** A standalone server does not run `next.config`. It has only the configuration that the build wrote down. */
export function standaloneConfig(): NextConfig | undefined {
  const json = process.env.__NEXT_PRIVATE_STANDALONE_CONFIG;
  return json ? JSON.parse(json) : undefined;
}

export const readManifest = (distDir: string, file: string) => JSON.parse(readFileSync(join(distDir, file), "utf8"));

/**
 * After `next build apps/web`, a server that runs in the app's own folder, as a standalone one does, looks for the
 * `cacheHandler` in the wrong place. It takes this configuration in preference, which has an absolute path.
 */
export function mendHandlerPath(distDir: string, builtAs: string): void {
  if (!builtAs) return;
  const { config } = readManifest(distDir, "required-server-files.json");
  const key = Symbol.for("@next/router-server-methods");
  const global = globalThis as { [key]?: Record<string, object> };
  global[key] ??= {};
  global[key][builtAs] ??= { nextConfig: { ...config, cacheHandler: resolve(distDir, config.cacheHandler) } };
}

export const isBuilding = (): boolean => process.env.NEXT_PHASE === "phase-production-build";

/** The library's note of a build. A standalone folder gets a copy of all that is in `server/pages`. */
export const BUILD_NOTE = "server/pages/cho-pho-cache.build";
