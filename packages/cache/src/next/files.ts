import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** The paths of all the files under a folder, which need not exist. A route's folder can be named like a file. */
export function filesUnder(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}
