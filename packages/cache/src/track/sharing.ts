// One query can serve several values: Prisma and DataLoader batch the lookups of many requests, and an app may share a
// promise. The query runs in the context of one of them, so the others are found by who wakes for its result.
import { setImmediate } from "node:timers";
import { promiseHooks } from "node:v8";
import { currentReads, type Reads, shared } from "./reads.ts";

/**
 * Calls `deliver` in a task of its own. Every value that resumes before the next task can only have been woken by this
 * result, and so takes on what `lender` has read.
 */
export function lend(lender: Reads, deliver: () => void): void {
  const seen = new Set<Reads | undefined>([lender, undefined]);
  let stop = (): void => {};

  function noteResumed(): void {
    const reads = currentReads();
    if (seen.has(reads)) return;
    seen.add(reads);
    if (reads?.beganUnder !== lender) reads?.borrow(lender);
  }

  setImmediate(() => {
    shared.lender = lender;
    stop = promiseHooks.createHook({ init: noteResumed, settled: noteResumed }) as () => void;
    deliver();
  });
  setImmediate(() => {
    stop();
    shared.lender = undefined;
  });
}
