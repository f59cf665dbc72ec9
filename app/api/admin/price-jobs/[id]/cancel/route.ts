import { adminApi } from "@/app/_handlers/admin";
import { cancelJob } from "@/lib/admin/jobs/reverse";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const POST = adminApi<{ id: string }>(async (_, { id }, admin) =>
  Response.json(await cancelJob(services(), parseId(id, "job id"), admin.name)),
);
