import { adminApi } from "@/app/_handlers/admin";
import { editGroup } from "@/lib/admin/products/edit-group";
import { groupEdit } from "@/lib/admin/products/group-fields";
import { PRODUCT_BODY_LIMIT } from "@/lib/admin/products/limits";
import { readGroup } from "@/lib/admin/products/read-group";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_request, { id }) =>
  Response.json(await readGroup(services().sql, parseId(id))),
);

export const PATCH = adminApi<{ id: string }>(async (request, { id }) =>
  Response.json(await editGroup(services().write, parseId(id), await readBody(request, groupEdit, PRODUCT_BODY_LIMIT))),
);
