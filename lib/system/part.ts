import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tether } from "./tether";

export interface Supervision {
  /** Start the process again whenever it dies. */
  restart?: boolean;
  /** Called with each new process, the first included. */
  onSpawn?(name: string, pid: number): void;
  /** Is given the way to stop the part before it is serving, so that an interrupted start can end it too. */
  defer?(stop: () => Promise<void>): void;
}

export interface PartSpec extends Supervision {
  name: string;
  command: string;
  args: string[];
  options?: Pick<SpawnOptions, "cwd" | "env" | "uid" | "gid">;
  /** A folder that the process gets as descriptor 3. */
  openFolder?: string;
  /** Where its output goes, if not to ours. */
  logFile?: string;
  stopSignal?: NodeJS.Signals;
  /** Runs before each new process. */
  prepare?(): void;
  /** Matches the log of a start that failed only because an earlier process has yet to end. */
  retryOn?: RegExp;
  /** Resolves if the process is serving, and rejects if not yet. */
  probe(): Promise<unknown>;
  /** Runs once the process has stopped for good. */
  cleanUp?(): Promise<void>;
}

/** One server process. */
export interface Part {
  /** Changes when the process is restarted. */
  readonly pid: number;
  stop(): Promise<void>;
}

const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 20_000;
const RETRY_START_MS = 20_000;

/** A full disk may have no room even for an empty file, and a server without a log is better than none. */
function openLog(file: string): number | "ignore" {
  try {
    return openSync(file, "a");
  } catch {
    return "ignore";
  }
}

const readLog = (file?: string): string => (file && existsSync(file) ? readFileSync(file, "utf8").trim() : "");

function launch({ command, args, options, openFolder, logFile, stopSignal = "SIGTERM" }: PartSpec): ChildProcess {
  const log = logFile ? openLog(logFile) : "inherit";
  const stdio = ["ignore" as const, log, log, ...(openFolder ? [openSync(openFolder, "r")] : [])] as const;
  // Detached, so that Ctrl-C reaches only us and the parts stop in order.
  const child = spawn(command, args, { ...options, detached: true, stdio: [...stdio] });
  for (const descriptor of new Set(stdio)) if (typeof descriptor === "number") closeSync(descriptor);
  tether(child, stopSignal);
  return child;
}

/** Starts a server, and resolves once it is serving. */
export async function startPart(spec: PartSpec): Promise<Part> {
  let child: ChildProcess;
  let ended: Promise<string>;
  let supervised = false;
  let stopped = false;
  let pendingRestart: NodeJS.Timeout | undefined;

  function begin(): void {
    const began = Date.now();
    spec.prepare?.();
    child = launch(spec);
    ended = new Promise((resolve) => {
      child.once("error", ({ message }) => resolve(message));
      child.once("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
    });
    if (child.pid) spec.onSpawn?.(spec.name, child.pid);
    void ended.then((cause) => {
      if (supervised) restartAfter(Date.now() - began < 2000 ? 1000 : 100, cause);
    });
  }

  /** Nothing may throw from the timer: the launcher would end, and every other part with it. */
  function restartAfter(ms: number, cause: string): void {
    console.error(`${spec.name} stopped (${cause}); starting it again`);
    pendingRestart = setTimeout(() => {
      try {
        begin();
      } catch (error) {
        restartAfter(1000, (error as Error).message);
      }
    }, ms);
  }

  async function stop(): Promise<void> {
    supervised = false;
    stopped = true;
    clearTimeout(pendingRestart);
    child.kill(spec.stopSignal);
    child.kill("SIGCONT");
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    await ended;
    clearTimeout(timer);
    await spec.cleanUp?.();
  }

  async function whyNotServing(): Promise<string | undefined> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (Date.now() < deadline) {
      const outcome = await Promise.race([
        ended,
        spec.probe().then(
          () => true,
          () => sleep(40, false),
        ),
      ]);
      if (outcome) return outcome === true ? undefined : outcome;
    }
    return "no answer in time";
  }

  const retryUntil = Date.now() + RETRY_START_MS;
  for (let tries = 0; ; tries++) {
    if (spec.logFile) rmSync(spec.logFile, { force: true });
    begin();
    if (tries === 0) spec.defer?.(stop);
    const cause = await whyNotServing();
    if (!cause) break;
    const log = readLog(spec.logFile);
    if (spec.retryOn?.test(log) && Date.now() < retryUntil) {
      await sleep(200);
      if (!stopped) continue;
    }
    await stop();
    throw new Error(`${spec.name} did not start (${cause})${log && `:\n${log.slice(-1500)}`}`);
  }
  supervised = spec.restart ?? false;
  return {
    get pid() {
      return child.pid as number;
    },
    stop,
  };
}
