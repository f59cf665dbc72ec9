import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "@/lib/platform/paths";
import { runProgram } from "@/lib/system/run";
import { cleanEnv, type LaunchOptions } from "../support/launch";

const env = cleanEnv({ npm_config_prefer_offline: "true", npm_config_audit: "false" });
const npm = (cwd: string, ...args: string[]) => runProgram("npm", args, { cwd, env });
const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" });

/** Drawing them again would only take time. */
const copyPictures = (to: string) =>
  cpSync(join(ROOT, "dist/pictures"), join(to, "dist/pictures"), { recursive: true });

/** Runs the `cho-pho` of the package or checkout in this folder. */
export const releaseIn = (folder: string): LaunchOptions => ({
  command: [process.execPath, join(folder, "bin/cho-pho.js")],
});

async function install(folder: string, spec: string): Promise<string> {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await npm(folder, "install", "--no-audit", "--no-fund", spec);
  return folder;
}

/** Packs this checkout into `dir`, and gives the tarball's path. */
export async function pack(dir: string): Promise<string> {
  await npm(ROOT, "pack", "--pack-destination", dir);
  return join(dir, readdirSync(dir).find((name) => name.endsWith(".tgz")) as string);
}

/** Release A: this checkout, packed, and installed in a new folder under `dir`. */
export async function installFromTarball(dir: string): Promise<string> {
  return install(join(dir, "from a tarball"), await pack(dir));
}

/** Makes the next release of `source`: other styles, a migration, and cached prices in another shape. */
function evolve(source: string): void {
  function replace(file: string, pattern: RegExp, by: (...groups: string[]) => string): void {
    const text = readFileSync(join(source, file), "utf8");
    if (!pattern.test(text)) throw new Error(`${file} no longer has ${pattern}: update this test`);
    writeFileSync(join(source, file), text.replace(pattern, by));
  }
  replace("lib/pricing/timeline.ts", /jsonAt\(timeline, 0\)/, (json) => `"B" + ${json}`);
  replace("lib/pricing/timeline.ts", /"string" \? timeline/, (json) => `${json}.slice(1)`);
  replace("lib/cached.ts", /version: (\d+)(?=, key: tags.price)/, (_, version) => `version: ${Number(version) + 1}`);
  appendFileSync(join(source, "components/styles/base.css"), ".release-b { color: teal; }\n");
  writeFileSync(join(source, "db/migrations/9999_release_b.sql"), "ALTER TABLE products ADD COLUMN release_b text;");
}

/** Release B: a changed copy of the source in a git repository, which npm builds as it installs it. */
export async function installFromGit(dir: string): Promise<string> {
  const source = join(dir, "source");
  execFileSync("git", ["init", "--quiet", source]);
  // Listed by the new repository, so that this works in a copy of the source that is no repository itself.
  const files = git(
    ROOT,
    `--git-dir=${source}/.git`,
    "--work-tree=.",
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
  );
  for (const file of files.split("\0").filter(Boolean)) cpSync(join(ROOT, file), join(source, file));
  copyPictures(source);
  evolve(source);
  git(source, "add", "--force", ".");
  git(
    source,
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "--quiet",
    "--message=Release B",
  );
  return install(join(dir, "from git"), `git+${pathToFileURL(source)}`);
}

/** An earlier commit, which installs the packages of its own lockfile and builds itself. */
export async function buildCommit(commit: string, dir: string): Promise<LaunchOptions> {
  if (spawnSync("git", ["cat-file", "-e", commit], { cwd: ROOT }).status !== 0) {
    throw new Error(`This test builds commit ${commit}, so it needs a whole clone. Run git fetch --unshallow.`);
  }
  const source = join(dir, commit);
  mkdirSync(source);
  git(ROOT, "archive", `--output=${source}.tar`, commit);
  await runProgram("tar", ["-xf", `${source}.tar`, "-C", source]);
  copyPictures(source);
  await npm(source, "run", "build");
  return releaseIn(source);
}

/** Carries out the Dockerfile's build stage in a folder, and gives the package that the images hold. */
export async function buildImage(dir: string): Promise<LaunchOptions> {
  const source = join(dir, "source");
  const [, stage = ""] = readFileSync(join(ROOT, "Dockerfile"), "utf8").split(/^FROM .*/m);
  const ignored = /(^|\/)(\.git|\.env|\.data|\.next|dist|node_modules)$/;
  const filter = (path: string) => !ignored.test(relative(ROOT, path));
  await npm(ROOT, "run", "build");
  for (const [, instruction, rest = ""] of stage.matchAll(/^(COPY|RUN) (.*)/gm)) {
    if (instruction === "RUN") {
      await runProgram("sh", ["-c", rest], { cwd: source, env });
      continue;
    }
    const [to = "", ...paths] = rest.split(" ").reverse();
    for (const path of paths) {
      const target = join(source, to, to.endsWith("/") ? basename(path) : "");
      cpSync(join(ROOT, path), target, { recursive: true, filter });
    }
    if (rest !== ". .") continue;
    // The install from git shows that the pages build from nothing, so this checkout's will do here.
    const isOutput = (path: string) => !/\.next\/(cache|dev)$/.test(path);
    cpSync(join(ROOT, ".next"), join(source, ".next"), { recursive: true, filter: isOutput });
    copyPictures(source);
  }
  // Out of reach of the build stage's node_modules.
  renameSync(join(source, "package"), join(dir, "image"));
  return releaseIn(join(dir, "image"));
}
