import { execFile } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";
import { installedNext } from "../../src/next/internals/version.ts";
import { useRedis } from "../harness.ts";
import { removeDir, tempDir } from "../servers.ts";
import { copyFixture, envWith, packLibrary } from "./apps.ts";
import { broadTests } from "./broad.ts";
import { buildBoth, startBoth } from "./compare.ts";

// The broad app in a pnpm workspace. It is built from the workspace's root, and runs from a copy of its standalone folder.
const [redis, root, elsewhere] = [await useRedis(), tempDir(), tempDir()];
afterAll(() => removeDir(elsewhere));
const app = join(root, "apps/web");
mkdirSync(app, { recursive: true });
for (const name of ["compared", "broad"]) copyFixture(name, app);
const dependencies = {
  "@cho-pho/cache": `file:${await packLibrary()}`,
  next: installedNext().name,
  react: "19",
  "react-dom": "19",
};
writeFileSync(join(app, "package.json"), JSON.stringify({ name: "web", dependencies }));
writeFileSync(join(root, "package.json"), '{ "private": true }');
writeFileSync(join(root, "pnpm-workspace.yaml"), "packages: [apps/*]");
await promisify(execFile)("npx", ["--yes", "pnpm@10", "install", "--no-frozen-lockfile"], {
  cwd: root,
  env: envWith({}),
});

const env = { OUTPUT: "standalone", NAMESPACE: "monorepo" };
await buildBoth(app, env, [join(app, "node_modules/next/dist/bin/next"), "build", "apps/web"], root);
for (const cache of ["own", "ours"]) {
  cpSync(join(app, cache, "standalone"), join(elsewhere, cache), { recursive: true, verbatimSymlinks: true });
  const files = join(elsewhere, cache, "apps/web", cache, "static");
  cpSync(join(app, cache, "static"), files, { recursive: true, preserveTimestamps: true });
}
removeDir(root);

await broadTests(
  await startBoth((cache) => [["apps/web/server.js"], join(elsewhere, cache)], { REDIS_URL: redis.url }),
);
