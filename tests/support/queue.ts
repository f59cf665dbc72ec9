import { createLog } from "@/lib/platform/log";
import { type Queue, runJob } from "@/lib/platform/worker";

const log = createLog("silent");

/** Unlike `Promise.all`, it leaves nothing running after a failure, where it would race with the test's next step. */
export async function allEnded<T>(runs: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(runs);
  return Promise.all(runs);
}

/** One turn of a worker. It says whether a job moved, or throws what a job threw once all have ended. */
export async function runDue<Job>(queue: Queue<Job>): Promise<boolean> {
  const jobs = await queue.claim(queue.concurrency);
  return (await allEnded(jobs.map((job) => runJob(log, queue, job, new AbortController().signal)))).includes(true);
}
