/** Next.js 16.1.0 replaces the `setImmediate` of `node:timers/promises` with one that calls itself without end. */
const nextPass = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** A pass of the event loop that is shorter than this had no work. */
const IDLE_PASS_MS = 0.1;
export const MAX_WAIT_MS = 20;

/** Resolves after the first pass of the event loop that had nothing else to do, or once the wait has grown too long. */
export async function idleLoop(now = (): number => performance.now()): Promise<void> {
  const began = now();
  let [before, after] = [began, began];
  do {
    await nextPass();
    [before, after] = [after, now()];
  } while (after - before > IDLE_PASS_MS && after - began < MAX_WAIT_MS);
}
