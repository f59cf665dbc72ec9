import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import tsconfig from "./tsconfig.json" with { type: "json" };

/** The compiler's `paths`, so that tests run the library's source as the shop does. */
const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name.replace("*", "(.*)")}$`),
  replacement: fileURLToPath(new URL(String(path).replace("*", "$1"), import.meta.url)),
}));

/** Tests that share one running stack, and so take turns. */
const onStack = (name: string, groupOrder: number): TestProjectInlineConfiguration => ({
  extends: true,
  test: {
    name,
    include: [`tests/${name}/**/*.test.{ts,tsx}`],
    globalSetup: "tests/support/global-setup.ts",
    fileParallelism: false,
    sequence: { groupOrder },
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});

/** `npm run test:release` runs these in place of the others. They take minutes each. */
const RELEASE_FILES = "**/*.release.test.ts";

/** One release of each minor version that the library supports. */
const NEXT_VERSIONS = ["15.5.31", "16.0.11", "16.1.0", "16.2.12", "16.3.8", "16.4.6"];

const release = (name: string, include: string[], env = {}): TestProjectInlineConfiguration => ({
  resolve: { alias },
  test: { name, include, env, testTimeout: 300_000, hookTimeout: 900_000, expect: { poll: { timeout: 20_000 } } },
});

const RELEASE_PROJECTS = [
  release("release", [`{tests,packages}/${RELEASE_FILES}`]),
  ...NEXT_VERSIONS.map((version) => {
    const files = version.startsWith("15.") ? "{classic,same-answers}" : "{classic,components,same-answers}";
    return release(`next@${version}`, [`packages/cache/tests/next/${files}.test.ts`], { NEXT_VERSION: version });
  }),
];

export default defineConfig({
  resolve: { alias },
  test: {
    exclude: [...configDefaults.exclude, RELEASE_FILES],
    teardownTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    projects: process.env.RELEASE
      ? RELEASE_PROJECTS
      : [
          { extends: true, test: { name: "unit", include: ["tests/unit/**/*.test.{ts,tsx}"], testTimeout: 60_000 } },
          {
            extends: true,
            test: {
              name: "stores",
              include: ["tests/stores/**/*.test.ts"],
              testTimeout: 120_000,
              hookTimeout: 180_000,
            },
          },
          {
            extends: true,
            test: {
              name: "library",
              include: ["packages/*/tests/**/*.test.ts"],
              testTimeout: 120_000,
              hookTimeout: 180_000,
            },
          },
          onStack("integration", 1),
          onStack("browser", 2),
          {
            extends: true,
            test: {
              name: "deploy",
              include: ["tests/deploy/**/*.test.ts"],
              fileParallelism: false,
              sequence: { groupOrder: 3 },
              testTimeout: 300_000,
              hookTimeout: 900_000,
            },
          },
        ],
  },
});
