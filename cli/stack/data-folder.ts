import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readJson, writePrivateJson } from "@/lib/system/json-file";
import { livePid, tryLock, writePidFile } from "@/lib/system/pid-file";
import { readSecrets, type Secrets } from "@/lib/system/secrets";

/** What a running stack publishes in `$DATA_DIR/stack.json`. A store that the stack does not run has no pid. */
export interface StackInfo {
  pid: number;
  edgeUrl: string;
  edgePid: number;
  originUrls: string[];
  originPids: number[];
  databaseUrl: string;
  postgresPid?: number;
  psqlPath?: string;
  redisUrl: string;
  redisPid?: number;
  adminToken: string;
  purgeToken: string;
}

/** The stack that runs on `dir`, if one does and is ready. */
export function readStackInfo(dir: string): StackInfo | undefined {
  return livePid(join(dir, "lock")) ? readJson(join(dir, "stack.json")) : undefined;
}

/** Ends a process that outlived its launcher, by force if asking does not do it in ten seconds. */
async function endOrphan(pidFile: string): Promise<void> {
  for (let tries = 0, pid = livePid(pidFile); pid; tries++, pid = livePid(pidFile)) {
    const signals = tries === 0 ? ["SIGINT", "SIGCONT"] : tries > 200 ? ["SIGKILL"] : [];
    try {
      for (const signal of signals) process.kill(pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
    await sleep(50);
  }
  rmSync(pidFile);
}

/** Writes files that the stack can run without. One that fails, as on a full disk, is tried again every second. */
function writeWhenPossible(): { write(file: string, writeFile: (file: string) => void): void; stop(): void } {
  const pending = new Map<string, (file: string) => void>();
  function write(file: string, writeFile: (file: string) => void): void {
    try {
      writeFile(file);
      pending.delete(file);
    } catch (error) {
      if (!pending.has(file)) console.error(`cannot write ${file}, and will keep trying: ${(error as Error).message}`);
      pending.set(file, writeFile);
    }
  }
  const timer = setInterval(() => {
    for (const [file, writeFile] of pending) write(file, writeFile);
  }, 1000).unref();
  return { write, stop: () => clearInterval(timer) };
}

interface DataFolder {
  dir: string;
  secrets: Secrets;
  /** Records a part's process, for the next start to end should this one be killed. */
  track(name: string, pid: number): void;
  publish(info: StackInfo): void;
  release(): void;
}

/** Takes `dir` for this process alone, and clears away whatever a killed stack left running. */
export async function claimDataFolder(dir: string): Promise<DataFolder> {
  const [lock, pids, info] = [join(dir, "lock"), join(dir, "pids"), join(dir, "stack.json")];
  try {
    mkdirSync(pids, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Error(`DATA_DIR is not a folder that this user can write to: ${(error as Error).message}`);
  }
  const holder = tryLock(lock);
  if (holder)
    throw new Error(`a stack is already running on ${dir} (pid ${holder}): stop it, or set DATA_DIR to another`);
  rmSync(info, { force: true });
  await Promise.all(readdirSync(pids).map((name) => endOrphan(join(pids, name))));
  const records = writeWhenPossible();
  return {
    dir,
    secrets: readSecrets(dir),
    track: (name, pid) => records.write(join(pids, name), (file) => writePidFile(file, pid)),
    publish: (value) => records.write(info, (file) => writePrivateJson(file, value)),
    release() {
      records.stop();
      for (const path of [info, pids, lock]) rmSync(path, { recursive: true, force: true });
    },
  };
}
