import { adminApi } from "@/app/_handlers/admin";
import { readFetchStatus, retryPictures, retryRequest } from "@/lib/admin/pictures/status";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";

export const POST = adminApi(async (request) => {
  await retryPictures(services().sql, (await readBody(request, retryRequest)).id);
  return Response.json(await readFetchStatus(services().sql), { status: 202 });
});
