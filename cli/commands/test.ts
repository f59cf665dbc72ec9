import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { JsonTestResults } from "vitest/reporters";
import { ROOT } from "@/lib/platform/paths";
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

/** Each failure in a report, with the first line of its message. */
function failuresIn(file: string): string[] {
  const { testResults }: JsonTestResults = JSON.parse(readFileSync(file, "utf8"));
  return testResults.flatMap(({ name, message, assertionResults }) =>
    [
      message,
      ...assertionResults.map((test) => test.failureMessages?.[0] && `${test.fullName}: ${test.failureMessages[0]}`),
    ]
      .filter(Boolean)
      .map((failure) => `${relative(ROOT, name)}: ${failure?.split("\n")[0]}`),
  );
}

/** The halves' output is interleaved, so the failures are named again at the end. */
async function runHalves(): Promise<void> {
  await build();
  const runs = HALVES.map(async ({ projects, workers }) => {
    const report = join(ROOT, `node_modules/.cache/${projects[0]}.json`);
    rmSync(report, { force: true });
    const args = ["--reporter=json", `--outputFile.json=${report}`, ...projects.map((name) => `--project=${name}`)];
    return runVitest(workers, args).then(
      () => [],
      () => [`These projects failed: ${projects.join(", ")}`, ...(existsSync(report) ? failuresIn(report) : [])],
    );
  });
  const failures = (await Promise.all(runs)).flat();
  if (failures.length > 0) throw new Error(failures.join("\n"));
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
