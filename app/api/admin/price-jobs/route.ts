import { adminApi } from "@/app/_handlers/admin";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { previewPlan } from "@/lib/price-jobs/preview";
import { listJobs } from "@/lib/price-jobs/queries";
import { startJob } from "@/lib/price-jobs/start";
import { readSubmission } from "@/lib/price-jobs/submission";

export const GET = adminApi(async (_, { sql }) => {
  const before = queryParam("before");
  return Response.json({ jobs: await listJobs(sql, before ? parseId(before, "job id") : null) });
});

export const POST = adminApi(async (request, services, { name }) => {
  const { dryRun, offset, consent, idempotency, makePlan } = await readSubmission(services, request);
  if (dryRun) return Response.json(await previewPlan(services.sql, await makePlan(), offset));
  const job = await startJob(services, makePlan, { name, idempotency }, consent);
  services.wakeJobs();
  return Response.json(job, { status: 202, headers: { Location: `/api/admin/price-jobs/${job.id}` } });
});
