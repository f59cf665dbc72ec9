import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { constants, getPriority, setPriority } from "node:os";
import { join } from "node:path";
import { ROOT } from "./paths";

/** When the cores are all busy, a child gets about a third of the time that an origin does. */
const NICENESS = 5;

/** `dist/<name>.js` in a child process, for work that would block the origin or take much of its memory. */
export class OnDemandChild {
  #running: ChildProcess | undefined;
  #killTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly name: string,
    private readonly idleMs: number,
    private readonly options: ForkOptions = {},
  ) {}

  /** Lends the process to `work`. It is started if need be, and killed if the work takes too long or none follows. */
  async use<Result>(timeoutMs: number, work: (child: ChildProcess) => Promise<Result>): Promise<Result> {
    if (!this.#running?.connected || this.#running.killed) this.#running = this.#start();
    const child = this.#running;
    this.#killAfter(child, timeoutMs);
    try {
      return await work(child);
    } finally {
      this.#killAfter(child, this.idleMs);
    }
  }

  #start(): ChildProcess {
    const options = { serialization: "advanced", execArgv: [], ...this.options } satisfies ForkOptions;
    const child = fork(join(ROOT, `dist/${this.name}.js`), options);
    if (child.pid) setPriority(child.pid, Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW));
    return child;
  }

  #killAfter(child: ChildProcess, ms: number): void {
    clearTimeout(this.#killTimer);
    this.#killTimer = setTimeout(() => child.kill("SIGKILL"), ms).unref();
  }
}

/** Calls such a program. Calls take turns, and each gets one message in reply. */
export function childProgram<Question extends object, Answer>(
  name: string,
  timeoutMs: number,
): (question: Question) => Promise<Answer> {
  const program = new OnDemandChild(name, 30_000);
  let lastCall: Promise<unknown> = Promise.resolve();

  const ask = (child: ChildProcess, question: Question): Promise<Answer> =>
    new Promise<Answer>((resolve, reject) => {
      child.once("message", resolve).on("error", reject);
      child.once("exit", (code, signal) => reject(new Error(`The ${name} ended with ${signal ?? code}`)));
      child.send(question);
    }).finally(() => child.removeAllListeners("exit").removeAllListeners("error"));

  return (question) => {
    const call = lastCall.then(() => program.use(timeoutMs, (child) => ask(child, question)));
    lastCall = call.catch(() => {});
    return call;
  };
}
