import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readStackInfo, type StackInfo } from "@/cli/stack/data-folder";
import { ROOT } from "@/lib/platform/paths";
import { freePort } from "@/lib/system/ports";
import { readSecrets } from "@/lib/system/secrets";
import { tether } from "@/lib/system/tether";

export type Env = Record<string, string | undefined>;

export const tempDir = (): string => mkdtempSync(join(tmpdir(), "cho-pho-"));
export const removeDir = (dir: string): void => rmSync(dir, { recursive: true, force: true, maxRetries: 5 });

/** The machine's environment without the developer's settings, so that no test can reach a real shop's data. */
export function cleanEnv(env: Env = {}): NodeJS.ProcessEnv {
  const machine =
    /^(PATH|HOME|TMPDIR|LANG|CHROMIUM_PATH|NODE_EXTRA_CA_CERTS|\w+_PROXY|NPM_CONFIG_(REGISTRY|CACHE|USERCONFIG))$/i;
  const kept = Object.entries(process.env).filter(([name]) => machine.test(name));
  return { ...Object.fromEntries(kept), ...env } as NodeJS.ProcessEnv;
}

export interface Launched {
  child: ChildProcess;
  /** Everything printed so far, on both streams. */
  output(): string;
  exited: Promise<number | null>;
}

export interface LaunchOptions extends Pick<SpawnOptions, "cwd" | "uid" | "gid"> {
  /** What to run in place of this checkout's `cho-pho`. */
  command?: [string, ...string[]];
}

/** Starts `cho-pho` with the arguments, away from any `.env`. */
export function launch(args: string[], env: Env = {}, options: LaunchOptions = {}): Launched {
  const { command: [program, ...first] = [process.execPath, join(ROOT, "bin/cho-pho.js")], ...rest } = options;
  const child = spawn(program, [...first, ...args], { cwd: import.meta.dirname, ...rest, env: cleanEnv(env) });
  tether(child, "SIGTERM");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  return { child, output: () => output, exited: once(child, "close").then(([code]) => code) };
}

/** Runs `cho-pho` to its end. */
export async function runCli(
  args: string[],
  env?: Env,
  options?: LaunchOptions,
): Promise<{ code: number | null; output: string }> {
  const { exited, output } = launch(args, env, options);
  return { code: await exited, output: output() };
}

export interface StackAddress extends StackInfo {
  dataDir: string;
  adminPassword: string;
}

export interface OwnStack extends StackAddress, Launched {
  /** `stack.json` as it is now: pids change when parts restart. */
  current(): StackInfo;
  /** Stops the stack, and removes its data unless DATA_DIR was given. */
  stop(): Promise<void>;
}

/** Runs `cho-pho start` on a free port, with one origin and 2,000 products unless `env` says otherwise. */
export async function startStack(env: Env = {}, options?: LaunchOptions): Promise<OwnStack> {
  const DATA_DIR = env.DATA_DIR ?? tempDir();
  const dataDir = DATA_DIR || join(String(options?.cwd), ".data");
  const launched = launch(
    ["start"],
    { PORT: String(await freePort()), CATALOG_SIZE: "2000", DATA_DIR, ...env },
    options,
  );
  async function stop(): Promise<void> {
    launched.child.kill();
    await launched.exited;
    if (env.DATA_DIR === undefined) removeDir(dataDir);
  }
  while (!launched.output().includes("is ready")) {
    if (await Promise.race([launched.exited.then(() => true), sleep(50, false)])) {
      await stop();
      throw new Error(`The stack did not start:\n${launched.output()}`);
    }
  }
  const current = (): StackInfo => readStackInfo(dataDir) as StackInfo;
  const adminPassword = env.ADMIN_PASSWORD ?? readSecrets(dataDir).ADMIN_PASSWORD;
  return { ...current(), ...launched, dataDir, adminPassword, current, stop };
}
