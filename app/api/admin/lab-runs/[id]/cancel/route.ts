import { adminApi } from "@/app/_handlers/admin";
import { cancelRun } from "@/learn/lab/runs";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const POST = adminApi<{ id: string }>(async (_, { id }) =>
  Response.json(await cancelRun(services().sql, parseId(id, "run id"))),
);
