import { adminApi } from "@/app/_handlers/admin";
import { getImport } from "@/lib/import/queries";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_, { id }) =>
  Response.json(await getImport(services().sql, parseId(id, "import id"))),
);
