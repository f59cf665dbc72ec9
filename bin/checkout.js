// What a checkout needs before any TypeScript can run: its packages, and the bundles in dist/.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

/** Programs that the command starts as processes of their own. Each becomes `dist/<name>.js`. */
const PROGRAMS = {
  server: "server.ts",
  edge: "edge/main.ts",
  "image-renderer": "lib/catalog/social/renderer-main.ts",
  "lab-server": "learn/lab/rig/server-main.ts",
  "markdown-renderer": "lib/catalog/markdown-main.ts",
  "picture-resizer": "lib/admin/pictures/resizer-main.ts",
  "upload-reader": "lib/uploads/reader-main.ts",
};

const lockedPackages = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});

/** Runs `npm ci` unless node_modules already holds what the lockfile names. */
export function install() {
  const installed = lockedPackages(join(root, "node_modules/.package-lock.json"));
  const upToDate = Object.entries(lockedPackages(join(root, "package-lock.json"))).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  if (upToDate) return;
  console.error("Installing packages");
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw new Error("npm ci failed");
}

/** Bundles the command and its programs, and returns the names of the files in dist/ that changed. */
export async function bundle() {
  const { build } = await import("esbuild");
  const options = {
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    write: false,
    logLevel: "silent",
  };
  const results = await Promise.all([
    build({ ...options, entryPoints: { cli: "cli/main.ts" }, splitting: true, chunkNames: "cli-[name]-[hash]" }),
    build({ ...options, entryPoints: PROGRAMS }),
  ]);
  const files = results.flatMap(({ outputFiles }) => outputFiles);
  const changed = files.filter(({ path, text }) => !existsSync(path) || readFileSync(path, "utf8") !== text);

  mkdirSync(dist, { recursive: true });
  for (const { path, contents } of changed) {
    // Renamed into place, as another stack may be starting from the same files.
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  for (const path of readdirSync(dist).map((name) => join(dist, name))) {
    if (path.endsWith(".js") && !files.some((file) => file.path === path)) rmSync(path, { force: true });
  }
  return changed.map(({ path }) => basename(path));
}
