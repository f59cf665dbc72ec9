import { adminApi } from "@/app/_handlers/admin";
import { createGroup } from "@/lib/admin/products/edit-group";
import { newGroup } from "@/lib/admin/products/group-fields";
import { PRODUCT_BODY_LIMIT } from "@/lib/admin/products/limits";
import { readBody } from "@/lib/platform/http/api";

export const POST = adminApi(async (request, { write }) => {
  const fields = await readBody(request, newGroup, PRODUCT_BODY_LIMIT);
  return Response.json(await createGroup(write, fields), { status: 201 });
});
