import type { Log } from "../options.ts";

export interface Worker {
  /** Runs the step now, or again as soon as the running one ends. */
  wake(): void;
  /** Lets the running step finish. */
  stop(): Promise<void>;
}

/** Runs `step` at once, then `everyMs` after each run, never two at a time. A step that returns true runs again at once. */
export function loop(log: Log, name: string, everyMs: number, step: () => Promise<unknown>): Worker {
  let stopped = false;
  let woken = false;
  let interrupt = (): void => {};

  async function run(): Promise<void> {
    let failing = false;
    while (!stopped) {
      woken = false;
      try {
        woken = (await step()) === true || woken;
        if (failing) log.info(`${name} recovered`);
        failing = false;
      } catch (error) {
        // Only the first failure of an outage is logged.
        if (!failing) log.warn({ err: error }, `${name} failed, and will keep trying`);
        failing = true;
      }
      if (stopped || (woken && !failing)) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, everyMs);
        interrupt = () => resolve(clearTimeout(timer));
      });
    }
  }

  const running = run();
  return {
    wake() {
      woken = true;
      interrupt();
    },
    stop() {
      stopped = true;
      interrupt();
      return running;
    },
  };
}
