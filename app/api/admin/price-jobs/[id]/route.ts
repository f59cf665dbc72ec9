import { adminApi } from "@/app/_handlers/admin";
import { getJob } from "@/lib/admin/jobs/queries";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_, { id }) =>
  Response.json(await getJob(services().sql, parseId(id, "job id"))),
);
