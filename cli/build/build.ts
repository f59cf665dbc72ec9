import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "@/lib/platform/paths";
import { tryLock } from "@/lib/system/pid-file";
import { step } from "@/lib/system/progress";
import { buildPages } from "./pages";

export const PICTURES: string = join(ROOT, "dist/pictures");

/** False in an installed package, which comes built and without its source. */
export const IS_CHECKOUT: boolean = existsSync(join(ROOT, "server.ts"));

/** Composes the pictures and runs `next build`, each only if its sources changed. `bin/` has made the bundles. */
export async function build({ pages = true } = {}): Promise<void> {
  if (!IS_CHECKOUT) return;
  // Stacks that start side by side share one build.
  const lock = join(ROOT, "dist/build.lock");
  while (tryLock(lock)) await sleep(200);
  try {
    const { composePictures } = await import("@/db/catalog/pictures");
    await step("Preparing the pictures", () => composePictures(PICTURES));
    if (pages) await buildPages();
  } finally {
    await rm(lock);
  }
}
