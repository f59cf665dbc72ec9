import { setTimeout as sleep } from "node:timers/promises";

/** Waits for the promise, but no longer than `ms`. Gives undefined if the time runs out first. */
export function atMost<T>(promise: Promise<T>, ms: number): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, Math.max(ms, 0), undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Runs `step` one call at a time. Callers share the next run, so each gets a run that began after it asked. */
export function coalesce<T>(step: () => Promise<T>): () => Promise<T> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    if (!next) {
      next = running.then(() => {
        next = undefined;
        return step();
      });
      running = next.catch(() => {});
    }
    return next;
  };
}

/** Sleeps until a reading of `performance.now()`. A timer may fire a millisecond early, so it looks again. */
export async function sleepUntil(moment: number): Promise<void> {
  while (performance.now() < moment) await sleep(moment - performance.now() + 1);
}
