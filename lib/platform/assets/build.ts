import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { contentType } from "mime-types";
import { ROOT } from "../paths";
import type { Asset } from "./store";

/** The files of this build. The next build wipes them, while pages that name them are still cached. */
export async function readBuiltAssets(): Promise<Asset[]> {
  const folder = join(ROOT, ".next/static");
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return Promise.all(
    entries
      .filter((entry) => entry.isFile())
      .map(async ({ parentPath, name }) => ({
        path: `/_next/static/${relative(folder, join(parentPath, name))}`,
        contentType: contentType(name) || "application/octet-stream",
        body: await readFile(join(parentPath, name)),
      })),
  );
}
