// Runs a Next.js app as its owner would: outside of the repository, with its own packages and the packed library.

import { cp, mkdtemp, readdir, readFile, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { answers } from "@/cli/stack/servers";
import { varnishIn } from "@/edge/varnish/command";
import { ROOT } from "@/lib/platform/paths";
import { type Defer, withCleanUp } from "@/lib/system/clean-up";
import { startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { programPath } from "@/lib/system/programs";
import { runProgram } from "@/lib/system/run";

export type Env = Record<string, string>;

export const BLOG: string = join(ROOT, "examples/blog");

export async function tempFolder(defer: Defer): Promise<string> {
  const dir = await mkdtemp(join(tmpdir(), "cho-pho-app-"));
  defer(() => rm(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

export const copySource = (from: string, to: string): Promise<void> =>
  cp(from, to, {
    recursive: true,
    filter: (path) => !/^(node_modules|dist|tests|\.next|\.env.*)$/.test(basename(path)),
  });

/** A checkout with only the library in it. Packing the real one would rewrite its `dist` under those who use it. */
export async function copyCheckout(to: string): Promise<void> {
  await copySource(join(ROOT, "packages/cache"), join(to, "packages/cache"));
  await symlink(join(ROOT, "node_modules"), join(to, "node_modules"));
}

/** Ours without the shop's settings, which would point the app at the shop's stores and edges. */
export function appEnv(env: Env = {}): NodeJS.ProcessEnv {
  const foreign = /^(NODE_ENV|DATABASE_URL|REDIS_\w+|PURGE_\w+|CDN_API_TOKEN|npm_config_(local_prefix|omit))$/;
  const kept = Object.entries(process.env).filter(([name]) => !foreign.test(name));
  return { ...Object.fromEntries(kept), NEXT_TELEMETRY_DISABLED: "1", ...env } as unknown as NodeJS.ProcessEnv;
}

/** Installs the packages of the app in `dir`, and the library from a tarball. */
export function installApp(dir: string): Promise<void> {
  return withCleanUp(async (defer) => {
    const [checkout, options] = [await tempFolder(defer), { cwd: dir, env: appEnv() }];
    await copyCheckout(checkout);
    await runProgram("npm", ["pack", join(checkout, "packages/cache")], options);
    const tarball = (await readdir(dir)).find((name) => name.endsWith(".tgz"));
    await runProgram("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`], options);
  });
}

/** An app's folder, and the folder that holds its `node_modules`. */
export interface App {
  dir: string;
  installedIn: string;
  env: Env;
}

const binOf = ({ installedIn }: App, name: string): string => join(installedIn, "node_modules/.bin", name);

export const runInApp = (app: App, name: string, args: string[]): Promise<void> =>
  runProgram(process.execPath, [binOf(app, name), ...args], { cwd: app.dir, env: appEnv(app.env) });

/** One `next start` on loopback. It resolves with its URL once `path` answers. */
export async function startInstance(app: App, path: string, defer: Defer): Promise<string> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  await startPart({
    name: "next start",
    command: process.execPath,
    // Longer than Varnish keeps an idle connection, so that a post never meets one that is being closed.
    args: [binOf(app, "next"), "start", "-H", "127.0.0.1", "-p", String(port), "--keepAliveTimeout", "75000"],
    options: { cwd: app.dir, env: appEnv(app.env) },
    logFile: join(app.dir, `${port}.log`),
    stopSignal: "SIGKILL",
    probe: () => answers(url + path),
    defer,
  });
  return url;
}

/** Varnish on the blog's configuration, before three instances. It takes its address and token from the app's settings. */
export async function startVarnish({ env }: App, instances: string[], path: string, defer: Defer): Promise<void> {
  const { PURGE_URLS = "", PURGE_TOKEN } = env;
  const dir = await tempFolder(defer);
  const blogs = await readFile(join(BLOG, "varnish.vcl"), "utf8");
  const vcl = blogs.replace(/"300(\d)"/g, (_, n) => `"${new URL(instances[n - 1] as string).port}"`);
  const { command, args } = await varnishIn(dir, programPath("varnish"), vcl);
  await startPart({
    name: "varnish",
    command,
    args: [...args, "-a", new URL(PURGE_URLS).host],
    options: { cwd: "/", env: { ...process.env, PURGE_TOKEN } },
    logFile: join(dir, "varnish.log"),
    probe: () => answers(PURGE_URLS + path),
    defer,
  });
}
