import { createLog } from "@/lib/platform/log";
import { type Queue, runJob } from "@/lib/platform/worker";

const log = createLog("silent");

/** One turn of a worker. It says whether a job moved, or throws what a job threw once all have ended. */
export async function runDue<Job>(queue: Queue<Job>): Promise<boolean> {
  const jobs = await queue.claim(queue.concurrency);
  const runs = jobs.map((job) => runJob(log, queue, job, new AbortController().signal));
  await Promise.allSettled(runs);
  return (await Promise.all(runs)).includes(true);
}
