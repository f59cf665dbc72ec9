import { setTimeout as sleep } from "node:timers/promises";

/** The longest by which a step has missed its moment, in this process or in a server that reports to it. */
export const lateness = { worstMs: 0 };

/** Polls until `check` holds. A run's own deadline ends one that never does. */
export async function until(check: () => unknown, everyMs = 10): Promise<void> {
  while (!(await check())) await pause(everyMs);
}

/** `moment` is in epoch milliseconds, which processes share. */
export async function sleepUntil(moment: number): Promise<void> {
  if (moment > Date.now()) await sleep(moment - Date.now());
  lateness.worstMs = Math.max(lateness.worstMs, Date.now() - moment);
}

export function pause(ms: number): Promise<void> {
  return sleepUntil(Date.now() + ms);
}

/** How many milliseconds `work` took. */
export async function timed(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Moments at which independent visitors arrive (a Poisson process), `rate` a second on average. */
export function arrivals(rate: number, fromMs: number, toMs: number): number[] {
  const gap = (): number => (-Math.log(1 - Math.random()) / rate) * 1000;
  const moments: number[] = [];
  for (let moment = fromMs + gap(); moment < toMs; moment += gap()) moments.push(moment);
  return moments;
}

/** Starts `visit` at each moment. Like real visitors, none waits for the one before. */
export async function play(moments: number[], visit: (index: number) => Promise<unknown>): Promise<void> {
  const visits: Promise<unknown>[] = [];
  for (const [index, moment] of moments.entries()) {
    await sleepUntil(moment);
    visits.push(visit(index));
  }
  await Promise.all(visits);
}
