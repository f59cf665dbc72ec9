import type { Sql } from "@/db/client";
import { Problem } from "@/lib/platform/http/problem";
import { EXPERIMENTS, type ExperimentName } from "./model/catalogue";
import { isActive, type Progress, type Result } from "./model/result";

export interface RunSummary {
  id: number;
  experiment: ExperimentName;
  parameters: Record<string, number>;
  status: "queued" | "running" | "done" | "failed" | "cancelled";
  createdAt: Date;
}

export interface Run extends RunSummary {
  progress: Progress | null;
  result: Result | null;
  error: string | null;
}

export type Ending = { result: Result } | { error: string };

/** Older runs of an experiment are deleted. */
const KEPT_RUNS = 20;
const SILENCE_SECONDS = 20;

export async function queueRun(sql: Sql, experiment: ExperimentName, parameters: Run["parameters"]): Promise<Run> {
  const [run] = await sql<Run[]>`
    INSERT INTO lab_runs (experiment, parameters) VALUES (${experiment}, ${sql.json(parameters)})
    ON CONFLICT DO NOTHING RETURNING *`;
  if (!run) {
    const running = (await listRuns(sql)).find(isActive);
    // The other run may have ended just now.
    if (!running) return queueRun(sql, experiment, parameters);
    const { title } = EXPERIMENTS[running.experiment];
    throw new Problem(409, `The experiment "${title}" is running. Wait for it to end, or cancel it.`, { running });
  }
  await sql`
    DELETE FROM lab_runs
    WHERE id IN (SELECT id FROM lab_runs WHERE experiment = ${experiment} ORDER BY id DESC OFFSET ${KEPT_RUNS})`;
  return run;
}

export async function findRun(sql: Sql, id: number): Promise<Run> {
  const [run] = await sql<Run[]>`SELECT * FROM lab_runs WHERE id = ${id}`;
  if (!run) throw new Problem(404, `There is no lab run ${id}.`);
  return run;
}

/** The newest first. */
export function listRuns(sql: Sql): Promise<RunSummary[]> {
  return sql<RunSummary[]>`SELECT id, experiment, parameters, status, created_at FROM lab_runs ORDER BY id DESC`;
}

/** Its origin notices at the next heartbeat. A run that has ended stays as it is. */
export async function cancelRun(sql: Sql, id: number): Promise<Run> {
  await sql`UPDATE lab_runs SET status = 'cancelled' WHERE id = ${id} AND status IN ('queued', 'running')`;
  return findRun(sql, id);
}

/** Takes the queued run, if there is one, and fails a run whose origin has gone silent. */
export async function claimRun(sql: Sql): Promise<Run | undefined> {
  const [run] = await sql<Run[]>`
    WITH abandoned AS (
      UPDATE lab_runs SET status = 'failed', error = 'The origin that ran it stopped answering.'
      WHERE status = 'running' AND seen_at < now() - make_interval(secs => ${SILENCE_SECONDS})
    )
    UPDATE lab_runs SET status = 'running', seen_at = now() WHERE status = 'queued' RETURNING *`;
  return run;
}

/** Says whether the run is still wanted. */
export async function heartbeat(sql: Sql, id: number, progress: Progress | null): Promise<boolean> {
  const { count } = await sql`
    UPDATE lab_runs SET seen_at = now(), progress = ${progress && sql.json({ ...progress })}
    WHERE id = ${id} AND status = 'running'`;
  return count > 0;
}

export async function endRun(sql: Sql, id: number, ending: Ending): Promise<void> {
  const [status, result, error] =
    "result" in ending ? ["done", JSON.stringify(ending.result), null] : ["failed", null, ending.error];
  await sql`
    UPDATE lab_runs SET status = ${status}, result = ${result}::text::json, error = ${error}
    WHERE id = ${id} AND status = 'running'`;
}
