import { adminApi } from "@/app/_handlers/admin";
import { purgeTarget, tagsOf } from "@/lib/admin/products/purge-target";
import { shop } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";
import { purge } from "@/lib/purge/worker";

export const POST = adminApi(async (request) => {
  const tags = await tagsOf(shop().sql, await readBody(request, purgeTarget));
  await purge(shop(), tags);
  return Response.json({ tags }, { status: 202 });
});
