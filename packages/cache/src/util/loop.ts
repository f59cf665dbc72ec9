import type { Log } from "../options.ts";

export interface Worker {
  /** Runs the step now, or again as soon as the running one ends. */
  wake(): void;
  /** Lets the running step finish. */
  stop(): Promise<void>;
}

interface LoopOptions {
  /** A failure is logged only once it has lasted this long, and has been repeated twice. */
  graceMs?: number;
  /** While this holds, a step that succeeds is not run again until `wake`. */
  rests?(): boolean;
}

/** Runs `step` at once, then `everyMs` after each run, never two at a time. A step that returns true runs again at once. */
export function loop(
  log: Log,
  name: string,
  everyMs: number,
  step: () => Promise<unknown>,
  { graceMs = 0, rests }: LoopOptions = {},
): Worker {
  let stopped = false;
  let woken = false;
  let interrupt = (): void => {};

  async function run(): Promise<void> {
    let outage: { since: number; failures: number; logged: boolean } | undefined;
    while (!stopped) {
      woken = false;
      try {
        woken = (await step()) === true || woken;
        if (outage?.logged) log.info(`${name} recovered`);
        outage = undefined;
      } catch (error) {
        outage ??= { since: performance.now(), failures: 0, logged: false };
        const lasts = graceMs === 0 || (++outage.failures > 2 && performance.now() - outage.since >= graceMs);
        // An outage is logged once.
        if (lasts && !outage.logged) log.warn({ err: error }, `${name} failed, and will keep trying`);
        outage.logged ||= lasts;
      }
      if (stopped || (woken && !outage)) continue;
      await new Promise<void>((resolve) => {
        const timer = outage || !rests?.() ? setTimeout(resolve, everyMs) : undefined;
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
