import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./paths";

const IDLE_MS = 30_000;

/**
 * Calls `dist/<name>.js` in a child process, for work that would block the origin or take much of its memory. Calls
 * take turns, and each gets one message in reply. The child starts on demand, and is killed when it is idle or a call
 * takes too long.
 */
export function childProgram<Question extends object, Answer>(
  name: string,
  timeoutMs: number,
): (question: Question) => Promise<Answer> {
  let running: ChildProcess | undefined;
  let killTimer: NodeJS.Timeout | undefined;
  let lastCall: Promise<unknown> = Promise.resolve();

  function killAfter(child: ChildProcess, ms: number): void {
    clearTimeout(killTimer);
    killTimer = setTimeout(() => child.kill("SIGKILL"), ms);
  }

  async function ask(question: Question): Promise<Answer> {
    if (!running?.connected || running.killed) {
      running = fork(join(ROOT, `dist/${name}.js`), { serialization: "advanced", execArgv: [] });
    }
    const child = running;
    killAfter(child, timeoutMs);
    try {
      return await new Promise((resolve, reject) => {
        child.once("message", resolve).on("error", reject);
        child.once("exit", (code, signal) => reject(new Error(`The ${name} ended with ${signal ?? code}`)));
        child.send(question);
      });
    } finally {
      child.removeAllListeners("exit").removeAllListeners("error");
      killAfter(child, IDLE_MS);
    }
  }

  return (question) => {
    const call = lastCall.then(() => ask(question));
    lastCall = call.catch(() => {});
    return call;
  };
}
