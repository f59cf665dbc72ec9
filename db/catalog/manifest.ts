import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { PictureSize } from "./picture-files";

/** What the build has drawn, for seeding to load. */
interface Manifest {
  /** A hash of all that the pictures were made from. */
  recipe: string;
  /** The URLs of each piece of art. Its files sit beside the manifest, under the URL's last segment. */
  pictures: Record<string, Record<PictureSize, string>>;
}

export async function readManifest(folder: string): Promise<Manifest> {
  return JSON.parse(await readFile(join(folder, "manifest.json"), "utf8"));
}

export function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  return writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
}
