import { adminApi } from "@/app/_handlers/admin";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { getJob } from "@/lib/price-jobs/queries";

export const GET = adminApi<{ id: string }>(async (_, { id }) =>
  Response.json(await getJob(services().sql, parseId(id, "job id"))),
);
