import { adminApi } from "@/app/_handlers/admin";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { cancelJob } from "@/lib/price-jobs/reverse";

export const POST = adminApi<{ id: string }>(async (_, { id }, admin) =>
  Response.json(await cancelJob(services(), parseId(id, "job id"), admin.name)),
);
