import { adminApi } from "@/app/_handlers/admin";
import { editGroup } from "@/lib/admin/products/edit-group";
import { GROUP_BODY_LIMIT, groupEdit } from "@/lib/admin/products/group-fields";
import { readGroup } from "@/lib/admin/products/read-group";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_request, { id }) =>
  Response.json(await readGroup(services().sql, parseId(id))),
);

export const PATCH = adminApi<{ id: string }>(async (request, { id }) =>
  Response.json(await editGroup(services().write, parseId(id), await readBody(request, groupEdit, GROUP_BODY_LIMIT))),
);
