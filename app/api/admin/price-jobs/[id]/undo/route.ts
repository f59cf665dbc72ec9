import { adminApi } from "@/app/_handlers/admin";
import { undoJob } from "@/lib/admin/jobs/reverse";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const POST = adminApi<{ id: string }>(async (_, { id }, admin) => {
  const job = await undoJob(services(), parseId(id, "job id"), admin.name);
  services().wakeJobs();
  return Response.json(job, { status: 202 });
});
