import { SETTING_NAMES } from "@/lib/platform/settings";
import { ensurePrograms } from "@/lib/system/install";
import { step } from "@/lib/system/progress";
import { runTool } from "@/lib/system/run";
import { build } from "../build/build";

/** Tests that take seconds, and need neither a build nor a server other than PostgreSQL and Redis. */
const QUICK = [
  "tests/unit/",
  ...["invalidation", "timeline"].map((name) => `tests/stores/${name}.test.ts`),
  ...["fence", "lifetimes", "redis-url", "triggers"].map((name) => `packages/cache/tests/${name}.test.ts`),
];

/**
 * The whole suite runs as two halves side by side. The first keeps the processors busy, while the second mostly waits
 * for a lease, a timeout or a restart.
 */
const HALVES = [
  { projects: ["browser", "integration", "unit"], workers: 2 },
  { projects: ["deploy", "library", "stores"], workers: 3 },
];

const runVitest = (workers: number, args: string[]): Promise<void> =>
  runTool("vitest", ["run", "--reporter=dot", `--maxWorkers=${workers}`, ...args]);

async function runHalves(): Promise<void> {
  await build();
  const runs = HALVES.map(({ projects, workers }) =>
    runVitest(
      workers,
      projects.map((name) => `--project=${name}`),
    ),
  );
  const results = await Promise.allSettled(runs);
  const failed = HALVES.filter((_, half) => results[half]?.status === "rejected").flatMap(({ projects }) => projects);
  if (failed.length > 0) throw new Error(`a test failed in one of these projects: ${failed.join(", ")}`);
}

async function runRelease(args: string[]): Promise<void> {
  await build();
  process.env.RELEASE = "true";
  await step("Testing", () => runVitest(3, args));
}

/** Everything that must pass, with `--quick` a part of it, or with `--release` the slow tests. Other arguments go to Vitest. */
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
  if (args.includes("--release")) return runRelease(args.filter((arg) => arg !== "--release"));
  await step("Linting", () => runTool("biome", ["check", "."]));
  await step("Checking types", () => runTool("tsc", []));
  const chosen = args.flatMap((arg) => (arg === "--quick" ? QUICK : arg));
  await step("Testing", () => (chosen.length > 0 ? runTool("vitest", ["run", ...chosen]) : runHalves()));
}
