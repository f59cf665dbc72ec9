import { SETTING_NAMES } from "@/lib/platform/settings";
import { step } from "../progress";
import { ensurePrograms } from "../system/install";
import { runTool } from "../system/run";

/** Tests that take seconds, and need neither a build nor a server other than PostgreSQL and Redis. */
const QUICK = [
  "tests/unit/",
  ...["invalidation", "timeline"].map((name) => `tests/stores/${name}.test.ts`),
  ...["fence", "lifetimes", "redis-url", "triggers"].map((name) => `packages/cache/tests/${name}.test.ts`),
];

/** Everything that must pass, or with `--quick` a part of the tests. Other arguments go to Vitest. */
export async function run(args: string[]): Promise<void> {
  // No test may inherit the address of a real database or CDN.
  for (const name of SETTING_NAMES) delete process.env[name];
  const others = [
    "varnish",
    "varnish-modules",
    "chromium",
    "firefox",
    "caddy",
    "pgbouncer",
    "openssl",
    "pgrep",
    "git",
  ] as const;
  await ensurePrograms(["postgres", "redis", ...(args.includes("--quick") ? [] : others)]);
  await step("Linting", () => runTool("biome", ["check", "."]));
  await step("Checking types", () => runTool("tsc", []));
  await step("Testing", () => runTool("vitest", ["run", ...args.flatMap((arg) => (arg === "--quick" ? QUICK : arg))]));
}
