import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runProgram } from "@/cli/system/run";
import { ROOT } from "@/lib/platform/paths";
import { cleanEnv } from "../support/launch";

const npm = (cwd: string, ...args: string[]) =>
  runProgram("npm", args, { cwd, env: cleanEnv({ npm_config_prefer_offline: "true" }) });

async function install(folder: string, spec: string): Promise<string> {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await npm(folder, "install", "--no-audit", "--no-fund", spec);
  return folder;
}

/** Release A: this checkout, packed, and installed in a new folder under `dir`. */
export async function installFromTarball(dir: string): Promise<string> {
  await npm(ROOT, "pack", "--pack-destination", dir);
  const tarball = readdirSync(dir).find((name) => name.endsWith(".tgz")) as string;
  return install(join(dir, "from a tarball"), join(dir, tarball));
}

/** Makes the next release of `source`: other styles, a migration, and cached prices in another shape. */
function evolve(source: string): void {
  function replace(file: string, pattern: RegExp, by: (...groups: string[]) => string): void {
    const text = readFileSync(join(source, file), "utf8");
    if (!pattern.test(text)) throw new Error(`${file} no longer has ${pattern}: update this test`);
    writeFileSync(join(source, file), text.replace(pattern, by));
  }
  replace("lib/pricing/timeline.ts", /\[price, stock, /, () => "[stock, price, ");
  replace("lib/pricing/prices.ts", /timeline\[([01])\]/g, (_, index) => `timeline[${1 - Number(index)}]`);
  replace("lib/pricing/prices.ts", /version: (\d+)/, (_, version) => `version: ${Number(version) + 1}`);
  appendFileSync(join(source, "components/styles/base.css"), ".release-b { color: teal; }\n");
  writeFileSync(join(source, "db/migrations/9999_release_b.sql"), "ALTER TABLE products ADD COLUMN release_b text;");
}

/** Release B: a changed copy of the source in a git repository, which npm builds as it installs it. */
export async function installFromGit(dir: string): Promise<string> {
  const source = join(dir, "source");
  const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" });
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
  // Drawing them again would only take time.
  cpSync(join(ROOT, "dist/pictures"), join(source, "dist/pictures"), { recursive: true });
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
