import { spawnSync } from "node:child_process";
import { linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** When a live process started, or "" if there is none. Pids are reused, so a pid alone identifies nothing. */
export function startTime(pid: number): string {
  if (process.platform !== "linux") {
    const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
    return spawnSync("ps", ["-o", "lstart=", "-p", String(pid)], { encoding: "utf8", env }).stdout.trim();
  }
  const [state, ...fields] = read(`/proc/${pid}/stat`).split(") ").pop()?.split(" ") ?? [];
  return state && state !== "Z" ? `${read("/proc/sys/kernel/random/boot_id").trim()}/${fields[18]}` : "";
}

export function writePidFile(file: string, pid: number): void {
  writeFileSync(file, `${pid}\n${startTime(pid)}`);
}

/** The pid in the file, if that very process still runs. */
export function livePid(file: string): number | undefined {
  const [pid, started] = read(file).split("\n");
  return started && started === startTime(Number(pid)) ? Number(pid) : undefined;
}

/** Takes a lock that lasts until its file is removed or this process ends. Returns the holder's pid if it is taken. */
export function tryLock(file: string): number | undefined {
  const draft = `${file}.${process.pid}`;
  writePidFile(draft, process.pid);
  try {
    for (;;) {
      try {
        // A link appears whole or not at all, and fails if the name exists.
        linkSync(draft, file);
        return undefined;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
        const holder = livePid(file);
        if (holder) return holder;
        rmSync(file, { force: true });
      }
    }
  } finally {
    rmSync(draft);
  }
}
