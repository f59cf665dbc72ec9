import { and, desc, eq, inArray, lt, or } from "drizzle-orm";
import { z } from "zod";
import type { Sql } from "@/db/client";
import { expr, NOW, orm } from "@/db/orm";
import { wholeNumber } from "@/lib/platform/http/fields";
import { Problem } from "@/lib/platform/http/problem";
import { lease } from "@/lib/platform/worker";
import { EXPERIMENTS, type ExperimentName, parametersOf } from "./model/catalogue";
import { isActive, type Progress, type Result } from "./model/result";
import { labRuns } from "./schema";

export type Run = Omit<typeof labRuns.$inferSelect, "seenAt">;
export type RunSummary = Omit<Run, "progress" | "result" | "error">;

export type Ending = { result: Result } | { error: string };

/** Older runs of an experiment are deleted. */
const KEPT_RUNS = 20;
const SILENCE_SECONDS = 20;

const IS_QUEUED = eq(labRuns.status, "queued");
const IS_RUNNING = eq(labRuns.status, "running");

export async function queueRun(sql: Sql, experiment: ExperimentName, parameters: Run["parameters"]): Promise<Run> {
  const [run] = await orm(sql).insert(labRuns).values({ experiment, parameters }).onConflictDoNothing().returning();
  if (!run) {
    const running = (await listRuns(sql)).find(isActive);
    // The other run may have ended just now.
    if (!running) return queueRun(sql, experiment, parameters);
    const { title } = EXPERIMENTS[running.experiment];
    throw new Problem(409, `The experiment "${title}" is running. Wait for it to end, or cancel it.`, { running });
  }
  const old = orm(sql)
    .select({ id: labRuns.id })
    .from(labRuns)
    .where(eq(labRuns.experiment, experiment))
    .orderBy(desc(labRuns.id))
    .offset(KEPT_RUNS);
  await orm(sql).delete(labRuns).where(inArray(labRuns.id, old));
  return run;
}

export async function findRun(sql: Sql, id: number): Promise<Run> {
  const [run] = await orm(sql).select().from(labRuns).where(eq(labRuns.id, id));
  if (!run) throw new Problem(404, `There is no lab run ${id}.`);
  return run;
}

/** The newest first. */
export function listRuns(sql: Sql): Promise<RunSummary[]> {
  const { id, experiment, parameters, status, createdAt } = labRuns;
  return orm(sql).select({ id, experiment, parameters, status, createdAt }).from(labRuns).orderBy(desc(id));
}

/** Its origin notices at the next heartbeat. A run that has ended stays as it is. */
export async function cancelRun(sql: Sql, id: number): Promise<Run> {
  await orm(sql)
    .update(labRuns)
    .set({ status: "cancelled" })
    .where(and(eq(labRuns.id, id), or(IS_QUEUED, IS_RUNNING)));
  return findRun(sql, id);
}

/** Takes the queued run, if there is one, and fails a run whose origin has gone silent. */
export async function claimRun(sql: Sql): Promise<Run[]> {
  const silent = and(IS_RUNNING, lt(labRuns.seenAt, expr`now() - make_interval(secs => ${SILENCE_SECONDS})`));
  await orm(sql)
    .update(labRuns)
    .set({ status: "failed", error: "The origin that ran it stopped answering." })
    .where(silent);
  const [where, set] = [sql`status = 'queued'`, sql`status = 'running'`];
  return lease<Run>(sql, 1, { table: "lab_runs", dueAt: "seen_at", until: sql`now()`, where, set });
}

/** Says whether the run is still wanted. */
export async function heartbeat(sql: Sql, id: number, progress: Progress | null): Promise<boolean> {
  const { count } = await orm(sql)
    .update(labRuns)
    .set({ seenAt: NOW, progress })
    .where(and(eq(labRuns.id, id), IS_RUNNING));
  return count > 0;
}

export async function endRun(sql: Sql, id: number, ending: Ending): Promise<void> {
  const status = "result" in ending ? "done" : "failed";
  await orm(sql)
    .update(labRuns)
    .set({ status, ...ending })
    .where(and(eq(labRuns.id, id), IS_RUNNING));
}

/** Refuses what is unknown or out of bounds, and fills in the usual values. */
export function parameterSchema(name: ExperimentName): z.ZodType<Record<string, number>> {
  const fields = parametersOf(name).map(
    ([key, { min, usual, max }]) => [key, wholeNumber(min, max).default(usual)] as const,
  );
  return z.strictObject(Object.fromEntries(fields));
}
