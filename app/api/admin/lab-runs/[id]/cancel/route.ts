import { adminApi } from "@/app/_handlers/admin";
import { shop } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { cancelRun } from "@/tools/lab/runs";

export const POST = adminApi<{ id: string }>(async (_, { id }) =>
  Response.json(await cancelRun(shop().sql, parseId(id, "run id"))),
);
