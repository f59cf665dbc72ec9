import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Signals `child` when this process ends, even by `kill -9`: a shell waits for our end of a pipe to close. */
export function tether(child: ChildProcess, signal: NodeJS.Signals): void {
  if (!child.pid) return;
  const script = `read _; kill -${signal.slice(3)} ${child.pid}; kill -CONT ${child.pid}`;
  const shell = spawn("/bin/sh", ["-c", script], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  shell.unref();
  (shell.stdin as Socket).unref();
  child.once("exit", () => shell.kill("SIGKILL"));
}
