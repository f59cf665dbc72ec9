import { readSettings } from "@/lib/platform/settings";
import { withCleanUp } from "@/lib/system/clean-up";
import { step } from "@/lib/system/progress";
import { stopRequested } from "@/lib/system/signals";
import { IS_CHECKOUT } from "../build/build";
import { startStack } from "../stack/stack";

export async function run({ dev = false }: { dev?: boolean }): Promise<void> {
  if (dev) {
    if (!IS_CHECKOUT) throw new Error("--dev needs a checkout of the source");
    // A cached page would hide the edit that was just made.
    process.env.PAGE_TTL ||= "0";
    process.env.PAGE_SWR ||= "0";
  }
  // Our output may be a file on a full disk, and an error without a listener would end every part.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const settings = readSettings();
  const stopping = stopRequested();
  await withCleanUp(async (defer) => {
    const stack = await Promise.race([startStack(settings, dev, defer), stopping]);
    if (stack) {
      console.log(`
Chợ Phố is ready.

  Shop            ${settings.PUBLIC_URL}
  Admin           ${settings.PUBLIC_URL}/admin
  Admin password  ${settings.ADMIN_PASSWORD ? "as set in ADMIN_PASSWORD" : stack.adminPassword}
  Origins         ${stack.info().originUrls.join(" ")}
  Stores, token   ${settings.DATA_DIR}/stack.json

Ctrl-C stops it.`);
      if (dev) (await import("../build/watch")).reloadOnChange(stack.info);
      await stopping;
    }
    await step("Stopping", async () => {});
  });
  // A build that was still running ends with us: see `tether`.
  process.exit(0);
}
