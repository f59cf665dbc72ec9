import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants, getPriority, setPriority } from "node:os";
import { join } from "node:path";
import { ROOT } from "./paths";
import { type WorkQueue, workQueue } from "./work-queue";

/** When the cores are all busy, a child gets about a third of the time that an origin does. */
const NICENESS = 5;

/** `dist/<name>.js` in a child process, for work that would block the origin or take much of its memory. */
export class OnDemandChild {
  readonly #queue: WorkQueue;
  #running: ChildProcess | undefined;
  #killTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly name: string,
    private readonly limits: { timeoutMs: number; idleMs: number },
    private readonly options: ForkOptions = {},
  ) {
    this.#queue = workQueue({ concurrency: 1, queueLength: 100, loadTimeoutMs: limits.timeoutMs + 180_000 });
  }

  /** Lends the process to `work`, in turn. It is started if need be, and killed if the work takes too long or none follows. */
  use<Result>(work: (child: ChildProcess) => Promise<Result>): Promise<Result> {
    return this.#queue(randomUUID(), async () => {
      if (!this.#running?.connected || this.#running.killed) this.#running = this.#start();
      const child = this.#running;
      this.#killAfter(child, this.limits.timeoutMs);
      return work(child).finally(() => this.#killAfter(child, this.limits.idleMs));
    });
  }

  #start(): ChildProcess {
    const options = { serialization: "advanced", execArgv: [], ...this.options } satisfies ForkOptions;
    const child = fork(/* turbopackIgnore: true */ join(ROOT, `dist/${this.name}.js`), options);
    if (child.pid) setPriority(child.pid, Math.min(getPriority() + NICENESS, constants.priority.PRIORITY_LOW));
    return child;
  }

  #killAfter(child: ChildProcess, ms: number): void {
    clearTimeout(this.#killTimer);
    this.#killTimer = setTimeout(() => child.kill("SIGKILL"), ms).unref();
  }
}

/** Calls such a program. Each call gets one message in reply. */
export function childProgram<Question extends object, Answer>(
  name: string,
  timeoutMs: number,
): (question: Question) => Promise<Answer> {
  const program = new OnDemandChild(name, { timeoutMs, idleMs: 30_000 });

  const ask = (child: ChildProcess, question: Question): Promise<Answer> =>
    new Promise<Answer>((resolve, reject) => {
      child.once("message", resolve).on("error", reject);
      child.once("exit", (code, signal) => reject(new Error(`The ${name} ended with ${signal ?? code}`)));
      child.send(question);
    }).finally(() => child.removeAllListeners("exit").removeAllListeners("error"));

  return (question) => program.use((child) => ask(child, question));
}
