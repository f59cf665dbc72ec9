import { adminApi } from "@/app/_handlers/admin";
import { findRun } from "@/learn/lab/runs";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_, { id }) =>
  Response.json(await findRun(services().sql, parseId(id, "run id"))),
);
