import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { BUILD_NOTE } from "./internals/config.ts";
import { LIVE_METRIC } from "./live/marks.ts";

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
}

const TRACKED_PAGES = `${BUILD_NOTE}.tracked`;

export const noteTrackedPages = (distDir: string): void => writeFileSync(join(distDir, TRACKED_PAGES), "");

const isLive = (folder: string): boolean =>
  existsSync(folder) &&
  readdirSync(folder, { recursive: true, encoding: "utf8" }).some(
    (file) => file.endsWith(".js") && readFileSync(join(folder, file)).includes(LIVE_METRIC),
  );

export function writeBuildNote(distDir: string, projectDir = "."): void {
  const [file, builtAt] = [join(distDir, BUILD_NOTE), Date.now()];
  mkdirSync(dirname(file), { recursive: true });
  const id = `${builtAt.toString(36)}-${randomUUID().slice(0, 8)}`;
  writeFileSync(
    file,
    JSON.stringify({ id, builtAt, builtAs: relative(".", projectDir), isLive: isLive(join(distDir, "static")) }),
  );
}

export function readBuildNote(distDir: string): BuildNote {
  const file = join(distDir, BUILD_NOTE);
  if (!existsSync(file))
    throw new Error(`${distDir} holds no build that was made with withCache. Build again, with withCache outermost`);
  const note = JSON.parse(readFileSync(file, "utf8")) as BuildNote;
  const hasTrackedPages = existsSync(join(distDir, TRACKED_PAGES));
  return { ...note, hasTrackedPages, id: `${note.id}-${readFileSync(join(distDir, "BUILD_ID"), "utf8").trim()}` };
}
