import { adminApi } from "@/lib/auth/admin";
import { parseId } from "@/lib/http/parse";
import { queryParam } from "@/lib/http/query";
import { previewPlan } from "@/lib/jobs/preview";
import { listJobs } from "@/lib/jobs/queries";
import { startJob } from "@/lib/jobs/start";
import { readSubmission } from "@/lib/jobs/submission";
import { shop } from "@/lib/shop";

export const GET = adminApi(async () => {
  const before = queryParam("before");
  return Response.json({ jobs: await listJobs(shop().sql, before ? parseId(before, "job id") : null) });
});

export const POST = adminApi(async (request, _, { name }) => {
  const { dryRun, consent, idempotency, makePlan } = await readSubmission(shop(), request);
  if (dryRun) return Response.json(await previewPlan(shop().sql, await makePlan()));
  const job = await startJob(shop(), makePlan, { name, idempotency }, consent);
  return Response.json(job, { status: 202, headers: { Location: `/api/admin/price-jobs/${job.id}` } });
});
