import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, test } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { runProgram } from "@/lib/system/run";
import { removeDir, startStack, tempDir } from "../support/launch";
import { expectInstalledShop } from "./installed";
import { pack, releaseIn } from "./releases";

// It borrows this checkout's dependencies. The release tests install the package's own.
test("the packed files make a shop", async () => {
  const cwd = tempDir();
  onTestFinished(() => removeDir(cwd));
  await runProgram("tar", ["-xf", await pack(cwd)], { cwd });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  const stack = await startStack({ CATALOG_SIZE: "50", DATA_DIR: "" }, { cwd, ...releaseIn(join(cwd, "package")) });
  onTestFinished(stack.stop);
  await expectInstalledShop(stack, cwd);
});
