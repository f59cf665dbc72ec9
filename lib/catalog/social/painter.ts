import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "@/lib/platform/paths";

export interface Commission {
  name: string;
  picture: Buffer;
}

const IDLE_MS = 30_000;
const PATIENCE_MS = 20_000;

let painter: ChildProcess | undefined;
let dismissal: NodeJS.Timeout | undefined;

/**
 * Renders a social image; one call at a time. @vercel/og blocks the event loop and never gives its memory back, so it
 * runs in a child process, which starts on demand and ends when idle.
 */
export async function paint(commission: Commission): Promise<Buffer> {
  if (!painter?.connected || painter.killed) {
    painter = fork(join(ROOT, "dist/painter.js"), { serialization: "advanced", execArgv: [] });
  }
  const child = painter;
  dismissAfter(child, PATIENCE_MS);
  try {
    return await new Promise((resolve, reject) => {
      child.once("message", resolve).on("error", reject);
      child.once("exit", (code, signal) => reject(new Error(`The painter ended with ${signal ?? code}`)));
      child.send(commission);
    });
  } finally {
    child.removeAllListeners("exit").removeAllListeners("error");
    dismissAfter(child, IDLE_MS);
  }
}

function dismissAfter(child: ChildProcess, ms: number): void {
  clearTimeout(dismissal);
  dismissal = setTimeout(() => child.kill("SIGKILL"), ms);
}
