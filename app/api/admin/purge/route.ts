import { adminApi } from "@/app/_handlers/admin";
import { purgeTarget, tagsOf } from "@/lib/admin/products/purge-target";
import { readBody } from "@/lib/platform/http/api";

export const POST = adminApi(async (request, { sql, cache }) => {
  const tags = await tagsOf(sql, await readBody(request, purgeTarget));
  await cache.purge(tags);
  return Response.json({ tags }, { status: 202 });
});
