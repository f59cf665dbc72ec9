import type { Shop } from "@/lib/origin/services";
import { Problem } from "@/lib/platform/http/problem";
import { fingerprintOf, previewPlan } from "./preview";
import { getJob } from "./queries";
import { type Author, storePlan } from "./store-plan";
import type { Job, Plan } from "./types";
import { countOf } from "./wording";
import { wakeJobs } from "./worker";
import { writeForJob } from "./write-for-job";

/** What the caller has seen and agreed to. */
export interface Consent {
  /** That of the preview, if the job is to do nothing else. */
  fingerprint?: string;
  /** Edits in an export may overwrite values that are newer than the export. */
  overwrite?: boolean;
}

/** The plan as it may be stored. A refusal carries a fresh preview, so that the caller can look and agree again. */
async function checkConsent({ sql }: Shop, plan: Plan, { fingerprint, overwrite }: Consent): Promise<Plan> {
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
  // Another job may still reach these products first. A scheduled job is meant to take prices as it finds them.
  return fingerprint !== undefined && !plan.startsAt ? { ...plan, pinned: true } : plan;
}

async function findRepeat({ sql }: Shop, { idempotency }: Author): Promise<number | undefined> {
  if (!idempotency) return undefined;
  const [job] = await sql<{ id: number; requestHash: string }[]>`
    SELECT id, request_hash FROM price_jobs WHERE idempotency_key = ${idempotency.key}`;
  if (job && job.requestHash !== idempotency.requestHash) {
    throw new Problem(422, `This Idempotency-Key was used for a different request, which started job ${job.id}.`);
  }
  return job?.id;
}

/** Starts a job, or returns the one that its key has started. A repeat is not planned again: its prices have moved. */
export async function startJob(
  shop: Shop,
  makePlan: () => Promise<Plan>,
  author: Author,
  consent: Consent,
): Promise<Job> {
  const repeated = await findRepeat(shop, author);
  if (repeated) return getJob(shop.sql, repeated);
  const plan = await checkConsent(shop, await makePlan(), consent).catch(async (refusal) => {
    // What has moved the prices may be this very request, sent twice.
    if (await findRepeat(shop, author)) return null;
    throw refusal;
  });
  const stored = plan && (await writeForJob(shop, (tx) => storePlan(tx, plan, author)));
  // The same key got in first.
  if (!stored) return startJob(shop, makePlan, author, consent);
  wakeJobs(shop);
  return getJob(shop.sql, stored.jobId);
}
