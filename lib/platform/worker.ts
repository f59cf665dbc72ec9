import { loop, type Worker } from "@cho-pho/cache/util";
import type { Fragment } from "postgres";
import type { Queryable, Transaction } from "@/db/client";
import { rootCause } from "./http/failure";
import type { Log } from "./log";

/** Background work that waits in a table. Every origin runs a worker for each queue. */
export interface Queue<Job> {
  name: string;
  pollMs: number;
  /** Jobs that one origin works on at once. */
  concurrency: number;
  /** A job's signal is aborted this long after the job began. */
  timeoutMs?: number;
  /** How long a stopping origin waits before it aborts its jobs' signals, with the reason `STOPPED`. */
  graceMs?: number;
  /** Finds jobs for `count` free places. Any beyond those wait their turn. */
  claim(count: number): Promise<Job[]>;
  /** Returns false if the job could not move, and the worker then waits for its next poll, as it does after an error. */
  process(job: Job, signal: AbortSignal): Promise<unknown>;
  /** Gives up a job whose data PostgreSQL has refused. */
  fail?(job: Job, message: string): Promise<unknown>;
}

export const STOPPED = new Error("The origin that ran it was stopped.");

/** SQLSTATE classes that trying again cannot mend: bad data, a broken constraint, a trigger that refuses. */
const PERMANENT_ERROR = /^(22|23|P0)/;

/** Says whether the job moved. An outage throws, and leaves the job to be claimed again. */
export async function runJob<Job>(log: Log, queue: Queue<Job>, job: Job, signal: AbortSignal): Promise<boolean> {
  try {
    return (await queue.process(job, signal)) !== false;
  } catch (error) {
    const { code, message } = rootCause(error);
    if (!queue.fail || !PERMANENT_ERROR.test(String(code))) throw error;
    log.warn({ queue: queue.name, job, err: error }, "job failed");
    await queue.fail(job, message);
    return true;
  }
}

/** Claims a job whenever a place is free, so a slow or failing one holds up no other. */
export function startWorker<Job>(log: Log, queue: Queue<Job>): Worker {
  const running = new Map<Promise<void>, AbortController>();
  const errors: unknown[] = [];
  let isGraceOver = false;

  function start(job: Job): void {
    const controller = new AbortController();
    if (isGraceOver) controller.abort(STOPPED);
    const timer = queue.timeoutMs && setTimeout(() => controller.abort(), queue.timeoutMs);
    const run: Promise<void> = runJob(log, queue, job, controller.signal)
      .catch((error) => void errors.push(error))
      .then((moved) => {
        clearTimeout(timer);
        running.delete(run);
        if (moved) worker.wake();
      });
    running.set(run, controller);
  }

  const worker = loop(log, queue.name, queue.pollMs, async () => {
    for (const job of await queue.claim(queue.concurrency - running.size)) {
      start(job);
      if (running.size === queue.concurrency) await Promise.race(running.keys());
    }
    // The loop logs an outage once, and slows down to its poll.
    if (errors.length > 0) throw errors.splice(0)[0];
  });

  return {
    wake: worker.wake,
    async stop() {
      const timer = setTimeout(() => {
        isGraceOver = true;
        for (const controller of running.values()) controller.abort(STOPPED);
      }, queue.graceMs);
      await worker.stop();
      await Promise.all(running.keys());
      clearTimeout(timer);
    },
  };
}

interface Lease {
  table: string;
  key?: string;
  /** The column that says from when a row may be taken. */
  dueAt: string;
  /** What else a row needs to be taken. It can name the row as `job`. */
  where?: Fragment;
  /** When the row is due again, should its job not end by then. */
  until: Fragment;
  set?: Fragment;
}

export type Leased<Row> = Row & { leasedAt: Date };

/**
 * Claims rows for work outside PostgreSQL, by making them due later. It is one statement, so no transaction stays open
 * during the work, and the rows of an origin that dies fall due by themselves.
 */
export function lease<Row extends object>(
  sql: Queryable,
  count: number,
  { table, key = "id", dueAt, where = sql`true`, until, set }: Lease,
): Promise<Leased<Row>[]> {
  return sql`
    UPDATE ${sql(table)} SET ${sql(dueAt)} = ${until} ${set ? sql`, ${set}` : sql``}
    WHERE ${sql(key)} = ANY(ARRAY(
      SELECT ${sql(key)} FROM ${sql(table)} job WHERE ${sql(dueAt)} <= now() AND ${where}
      ORDER BY ${sql(dueAt)}, ${sql(key)} LIMIT ${count} FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING *, now() AS leased_at`;
}

/** When to try again. The wait is `firstSeconds` after a first try, and doubles with each earlier one. */
export function backoff(sql: Queryable, earlierTries: number | Fragment, firstSeconds: number, maxSeconds: number) {
  return sql`now() + make_interval(secs => least(${firstSeconds} * 2 ^ least(${earlierTries}, 30), ${maxSeconds}))`;
}

/**
 * Claims a job whose work is all in PostgreSQL, for one batch. It needs no lease, because a killed origin's lock ends
 * with its connection. It gives nothing if another origin has the job, or the job has ended.
 */
export async function lockJob<Row extends object>(
  tx: Transaction,
  table: string,
  id: number,
  columns = ["id"],
): Promise<Row | undefined> {
  const [job] = await tx<Row[]>`
    SELECT ${tx(columns)} FROM ${tx(table)} WHERE id = ${id} AND status IN ('scheduled', 'running')
    FOR NO KEY UPDATE SKIP LOCKED`;
  return job;
}
