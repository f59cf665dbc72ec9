import { adminApi } from "@/app/_handlers/admin";
import { purgeTarget, tagsOf } from "@/lib/admin/products/purge-target";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";

export const POST = adminApi(async (request) => {
  const tags = await tagsOf(services().sql, await readBody(request, purgeTarget));
  await services().cache.purge(tags);
  return Response.json({ tags }, { status: 202 });
});
