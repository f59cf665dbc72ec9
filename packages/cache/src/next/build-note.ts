import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { filesUnder } from "./files.ts";
import { BUILD_NOTE } from "./internals/config.ts";
import { LIVE_METRIC } from "./live/marks.ts";
import type { NextCacheOptions } from "./settings.ts";

/** Tells builds apart. Next.js's own build id cannot, since `deploymentId` and `generateBuildId` may repeat it. */
export interface BuildNote {
  /** A later build's id sorts after an earlier one's. */
  id: string;
  /** When compilation ended, which is before any page was prerendered. */
  builtAt: number;
  /** The way to the app from the folder in which the build ran. */
  builtAs: string;
  /** Whether a layout has `<Live />`. A cached page's code is not loaded at run time, so it could not say so then. */
  isLive: boolean;
  /** Whether the Pages Router ran a tracked query. Its pages have no tags to tell which of them did. */
  hasTrackedPages?: boolean;
  /** For a standalone server, which does not run `next.config`. */
  options?: NextCacheOptions;
}

const TRACKED_PAGES = `${BUILD_NOTE}.tracked`;

export const noteTrackedPages = (distDir: string): void => writeFileSync(join(distDir, TRACKED_PAGES), "");

export function writeBuildNote(distDir: string, options: NextCacheOptions, projectDir = "."): void {
  const [file, builtAt] = [join(distDir, BUILD_NOTE), Date.now()];
  const id = `${builtAt.toString(36)}-${randomUUID().slice(0, 8)}`;
  const scripts = filesUnder(join(distDir, "static")).filter((path) => path.endsWith(".js"));
  const isLive = scripts.some((path) => readFileSync(path).includes(LIVE_METRIC));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ id, builtAt, builtAs: relative(".", projectDir), isLive, options }));
}

export function readBuildNote(distDir: string): BuildNote {
  const file = join(distDir, BUILD_NOTE);
  if (!existsSync(file))
    throw new Error(`${distDir} holds no build that was made with withCache. Build again, with withCache outermost`);
  const note = JSON.parse(readFileSync(file, "utf8")) as BuildNote;
  const hasTrackedPages = existsSync(join(distDir, TRACKED_PAGES));
  return { ...note, hasTrackedPages, id: `${note.id}-${readFileSync(join(distDir, "BUILD_ID"), "utf8").trim()}` };
}
