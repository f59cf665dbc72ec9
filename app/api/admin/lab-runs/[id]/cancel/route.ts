import { adminApi } from "@/app/_handlers/admin";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { cancelRun } from "@/tools/lab/runs";

export const POST = adminApi<{ id: string }>(async (_, { id }) =>
  Response.json(await cancelRun(services().sql, parseId(id, "run id"))),
);
