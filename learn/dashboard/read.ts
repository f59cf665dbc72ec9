import type { Queryable } from "@/db/client";
import { jobsBetween } from "@/lib/price-jobs/queries";
import { SAMPLE_MS } from "./limits";
import { samplesSince } from "./samples";
import { LONGEST_SPAN_MS, type Tick, ticksOf } from "./ticks";
import { readTraffic, type Traffic } from "./traffic";

/** Times are epoch milliseconds. */
export interface Dashboard {
  from: number;
  to: number;
  ticks: Tick[];
  jobs: { id: number; description: string; from: number; to: number }[];
  traffic: Traffic | null;
}

/** The newest ticks are held back until every origin has had time to sample past them, or the sums would dip. */
const SETTLE_MS = SAMPLE_MS + 500;

export async function readDashboard(sql: Queryable, minutes: number): Promise<Dashboard> {
  const [{ now }] = await sql<[{ now: Date }]>`SELECT now()`;
  const to = now.getTime();
  const from = to - minutes * 60_000;
  const [samples, jobs, traffic] = await Promise.all([
    samplesSince(sql, new Date(from - LONGEST_SPAN_MS)),
    jobsBetween(sql, new Date(from), now),
    readTraffic(sql),
  ]);
  return {
    from,
    to,
    ticks: ticksOf(samples, from, to - SETTLE_MS),
    jobs: jobs.map(({ id, description, startedAt, finishedAt }) => ({
      id,
      description,
      from: startedAt.getTime(),
      // A sale's rows are written before it starts.
      to: Math.max(startedAt.getTime(), finishedAt?.getTime() ?? to),
    })),
    traffic,
  };
}
