import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUILD_NOTE } from "./internals/config.ts";

/** Tells builds apart. Next.js's own build id cannot, since `deploymentId` and `generateBuildId` may repeat it. */
export interface BuildNote {
  /** A later build's id sorts after an earlier one's. */
  id: string;
  /** When compilation ended, which is before any page was prerendered. */
  builtAt: number;
}

export function writeBuildNote(distDir: string): void {
  const [file, builtAt] = [join(distDir, BUILD_NOTE), Date.now()];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ id: `${builtAt.toString(36)}-${randomUUID().slice(0, 8)}`, builtAt }));
}

export function readBuildNote(distDir: string): BuildNote {
  const file = join(distDir, BUILD_NOTE);
  if (!existsSync(file))
    throw new Error(`${distDir} holds no build that was made with withCache. Build again, with withCache outermost`);
  const { id, builtAt } = JSON.parse(readFileSync(file, "utf8")) as BuildNote;
  return { id: `${id}-${readFileSync(join(distDir, "BUILD_ID"), "utf8").trim()}`, builtAt };
}
