import { eq } from "drizzle-orm";
import { orm } from "@/db/orm";
import { Problem } from "@/lib/platform/http/problem";
import type { Stores } from "@/lib/platform/stores";
import { countOf } from "./describe";
import { changesPrice, fingerprintOf, previewPlan } from "./preview";
import { getJob } from "./queries";
import { priceJobs } from "./schema";
import { type Author, storePlan } from "./store-plan";
import type { Job, Plan } from "./types";
import { writeForJob } from "./write-for-job";

/** What the caller has seen and agreed to. */
export interface Consent {
  /** A preview's fingerprint. With it, the job is refused unless it makes exactly that preview's changes. */
  fingerprint?: string;
  /** Edits in an export may overwrite values that are newer than the export. */
  overwrite?: boolean;
}

/** The plan as it may be stored. A refusal carries a fresh preview, so that the caller can look and agree again. */
async function checkConsent({ sql }: Stores, plan: Plan, { fingerprint, overwrite }: Consent): Promise<Plan> {
  const refusal = async (detail: string) => new Problem(409, detail, { preview: await previewPlan(sql, plan) });
  if (fingerprint !== undefined && fingerprint !== (await fingerprintOf(plan))) {
    throw await refusal("Prices have changed since the preview, so nothing was applied. Check the new preview.");
  }
  const [clash] = plan.clashes ?? [];
  if (clash && !overwrite) {
    const products = countOf(plan.clashes?.length ?? 0, "product");
    throw await refusal(
      `The file would overwrite newer values of ${products}: ${clash.sku} ${clash.reason}. Nothing was applied. Export again, or send overwrite=1.`,
    );
  }
  // Another job may change these prices before this one runs, so the plan is pinned to the prices that the preview
  // showed. A scheduled job is not, because it is meant to take prices as it finds them.
  if (fingerprint === undefined || plan.startsAt) return plan;
  return { ...plan, pinned: true, changes: plan.changes.filter(changesPrice) };
}

async function findRepeat({ sql }: Stores, { idempotency }: Author): Promise<number | undefined> {
  if (!idempotency) return undefined;
  const { id, requestHash, idempotencyKey } = priceJobs;
  const [job] = await orm(sql).select({ id, requestHash }).from(priceJobs).where(eq(idempotencyKey, idempotency.key));
  if (job && job.requestHash !== idempotency.requestHash) {
    throw new Problem(422, `This Idempotency-Key was used for a different request, which started job ${job.id}.`);
  }
  return job?.id;
}

/** Starts a job, or returns the one that its key has started. A repeat is not planned again: its prices have moved. */
export async function startJob(
  stores: Stores,
  makePlan: () => Promise<Plan>,
  author: Author,
  consent: Consent,
): Promise<Job> {
  const repeated = await findRepeat(stores, author);
  if (repeated) return getJob(stores.sql, repeated);
  const plan = await checkConsent(stores, await makePlan(), consent).catch(async (refusal) => {
    // What has moved the prices may be this very request, sent twice.
    if (await findRepeat(stores, author)) return null;
    throw refusal;
  });
  const stored = plan && (await writeForJob(stores, (tx) => storePlan(tx, plan, author)));
  // Another request stored a job under the same key first, and the next call returns that job.
  if (!stored) return startJob(stores, makePlan, author, consent);
  return getJob(stores.sql, stored.jobId);
}
