import { SETTING_NAMES } from "@/lib/platform/settings";
import { step } from "../progress";
import { ensurePrograms } from "../system/install";
import { runTool } from "../system/run";

/** Everything that must pass. Arguments go to Vitest. */
export async function run(args: string[]): Promise<void> {
  // No test may inherit the address of a real database or CDN.
  for (const name of SETTING_NAMES) delete process.env[name];
  await ensurePrograms([
    "postgres",
    "redis",
    "varnish",
    "varnish-modules",
    "chromium",
    "pgbouncer",
    "openssl",
    "pgrep",
    "git",
  ]);
  await step("Linting", () => runTool("biome", ["check", "."]));
  await step("Checking types", () => runTool("tsc", []));
  await step("Testing", () => runTool("vitest", ["run", ...args]));
}
