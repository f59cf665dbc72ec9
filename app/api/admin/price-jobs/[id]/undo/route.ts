import { adminApiFor } from "@/app/_handlers/admin";
import { undoJob } from "@/lib/price-jobs/reverse";

export const POST = adminApiFor("job", async (_, { id, ...services }, admin) => {
  const job = await undoJob(services, id, admin.name);
  services.wakeJobs();
  return Response.json(job, { status: 202 });
});
