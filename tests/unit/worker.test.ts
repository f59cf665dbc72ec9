import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createLog } from "@/lib/platform/log";
import { type Queue, STOPPED, startWorker } from "@/lib/platform/worker";

const POLL_MS = 1000;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A worker on the jobs 1 to `length`, each of which runs until the test ends it. */
async function startOn(length: number, options: Partial<Queue<number>> = {}) {
  const due = Array.from({ length }, (_, n) => n + 1);
  const begun: { signal: AbortSignal; end(outcome: unknown): void }[] = [];
  const log = createLog("silent");
  const warn = vi.spyOn(log, "warn");
  const claim = vi.fn(options.claim ?? (async (count: number) => due.splice(0, count)));
  const worker = startWorker(log, {
    name: "test",
    pollMs: POLL_MS,
    concurrency: 2,
    process: (_job, signal) => new Promise((end) => begun.push({ signal, end })),
    ...options,
    claim,
  });
  async function end(place: number, outcome?: unknown): Promise<void> {
    begun[place]?.end(outcome instanceof Error ? Promise.reject(outcome) : outcome);
    await vi.advanceTimersByTimeAsync(0);
  }
  await vi.advanceTimersByTimeAsync(0);
  return { worker, begun, claim, warn, end };
}

test("a job is claimed as soon as a place is free, and never before", async () => {
  const { begun, claim, end } = await startOn(5);
  await vi.advanceTimersByTimeAsync(3 * POLL_MS);
  await end(1);
  await end(2);
  expect([begun.length, claim.mock.calls]).toEqual([4, [[2], [1], [1]]]);
});

test("a job that cannot move holds up no other, and alone it waits for the poll", async () => {
  const { begun, end } = await startOn(0, { concurrency: 1, claim: async () => [1, 2] });
  expect(begun).toHaveLength(1);
  for (const [place, moved] of [true, false, false, false].entries()) await end(place, moved);
  expect(begun).toHaveLength(4);
  await vi.advanceTimersByTimeAsync(POLL_MS);
  expect(begun).toHaveLength(5);
});

test("an outage is logged once, fails no job, and slows the worker to its poll", async () => {
  const fail = vi.fn();
  const { begun, warn, end } = await startOn(9, { fail });
  for (const place of [0, 1]) await end(place, new Error("Away"));
  expect(begun).toHaveLength(2);
  await vi.advanceTimersByTimeAsync(POLL_MS);
  await end(2, new Error("Away"));
  expect([begun.length, warn.mock.calls.length, fail.mock.calls]).toEqual([4, 1, []]);
});

test("a job whose data PostgreSQL refuses fails, and the next begins", async () => {
  const fail = vi.fn();
  const { begun, end } = await startOn(3, { fail });
  await end(1, Object.assign(new Error("Duplicate"), { code: "23505" }));
  expect([begun.length, fail.mock.calls]).toEqual([3, [[2, "Duplicate"]]]);
});

test("a stopping worker claims no more, aborts its jobs after the grace, and waits for them", async () => {
  const { worker, begun, end } = await startOn(3, { graceMs: 500 });
  const stopped = vi.fn();
  void worker.stop().then(stopped);
  await end(0);
  await vi.advanceTimersByTimeAsync(499);
  expect(begun[1]?.signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect([begun[1]?.signal.reason, stopped.mock.calls.length]).toEqual([STOPPED, 0]);
  await end(1);
  expect([begun.length, stopped.mock.calls.length]).toEqual([2, 1]);
});

test("a job whose claim was under way as the worker stopped is aborted too", async () => {
  const claim = () => new Promise<number[]>((resolve) => setTimeout(resolve, 10, [1]));
  const { worker, begun } = await startOn(0, { claim });
  void worker.stop();
  await vi.advanceTimersByTimeAsync(10);
  expect(begun[0]?.signal.reason).toBe(STOPPED);
});
