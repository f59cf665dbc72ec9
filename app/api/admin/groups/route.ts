import { adminApi } from "@/app/_handlers/admin";
import { createGroup } from "@/lib/admin/products/edit-group";
import { GROUP_BODY_LIMIT, newGroup } from "@/lib/admin/products/group-fields";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";

export const POST = adminApi(async (request) => {
  const fields = await readBody(request, newGroup, GROUP_BODY_LIMIT);
  return Response.json(await createGroup(services().write, fields), { status: 201 });
});
