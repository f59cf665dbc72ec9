import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readStackInfo, type StackInfo } from "@/cli/stack/data-folder";
import { ROOT } from "@/lib/platform/paths";
import { freePort } from "@/lib/system/ports";
import { readSecrets } from "@/lib/system/secrets";
import { tether } from "@/lib/system/tether";
import { cleanEnv, type Env, removeDir, tempDir } from "@/packages/cache/tests/support/machine";
import { cloneDatabase } from "./template";

export { cleanEnv, type Env, removeDir, tempDir };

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

/**
 * Runs `cho-pho start` on a free port, with one origin and 2,000 products unless `env` says otherwise.
 * A test that wants a true first start, with no database made for it, gives a DATA_DIR.
 */
export async function startStack(env: Env = {}, options?: LaunchOptions): Promise<OwnStack> {
  const DATA_DIR = env.DATA_DIR ?? tempDir();
  const dataDir = DATA_DIR || join(String(options?.cwd), ".data");
  // The benchmarks use this too, and must have the durable database that a shop has.
  if (process.env.VITEST && env.DATA_DIR === undefined && !env.DATABASE_URL && !options) await cloneDatabase(dataDir);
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
