import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import tsconfig from "./tsconfig.json" with { type: "json" };

/** The compiler's `paths`, so that tests run the library's source as the shop does. */
const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name.replace("*", "(.*)")}$`),
  replacement: fileURLToPath(new URL(String(path).replace("*", "$1"), import.meta.url)),
}));

/** `npm run test:release` runs these in place of the others. They take minutes each. */
const RELEASE_FILES = "**/*.release.test.ts";

/** One release of each minor version that the library supports. */
const NEXT_VERSIONS = ["15.5.31", "16.0.11", "16.1.0", "16.2.12", "16.3.8", "16.4.6"];

/** It does not extend the root, whose `maxWorkers` would then win over the command line's. */
const project = (name: string, test: TestProjectInlineConfiguration["test"] = {}): TestProjectInlineConfiguration => ({
  resolve: { alias },
  test: {
    name,
    include: [`tests/${name}/**/*.test.{ts,tsx}`],
    exclude: [...configDefaults.exclude, ...(process.env.RELEASE ? [] : [RELEASE_FILES])],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 20_000 } },
    ...test,
  },
});

const ON_STACK = { globalSetup: "tests/support/global-setup.ts" };
const SLOW = { testTimeout: 300_000, hookTimeout: 900_000 };

const PROJECTS = [
  project("unit", { testTimeout: 60_000 }),
  project("stores"),
  project("library", { include: ["packages/*/tests/**/*.test.ts"] }),
  project("integration", ON_STACK),
  project("browser", ON_STACK),
  project("deploy", SLOW),
];

const nextTests = (names: string): string => `packages/cache/tests/next/${names}.test.ts`;

// Projects start in the order of their names, and the longest files should not be the last.
const RELEASE_PROJECTS = [
  project("long", { ...SLOW, include: [`{tests,packages}/${RELEASE_FILES}`, nextTests("same-answers")] }),
  ...NEXT_VERSIONS.map((version) => {
    const names = version.startsWith("15.")
      ? "{classic,same-answers,tracked}"
      : "{classic,components,same-answers,tracked}";
    return project(`next@${version}`, { ...SLOW, include: [nextTests(names)], env: { NEXT_VERSION: version } });
  }),
];

export default defineConfig({
  test: {
    globalSetup: "packages/cache/tests/support/global-setup.ts",
    // Each worker may get a whole stack of its own.
    maxWorkers: Math.min(4, Math.ceil(availableParallelism() / 2)),
    teardownTimeout: 60_000,
    projects: process.env.RELEASE ? RELEASE_PROJECTS : PROJECTS,
  },
});
