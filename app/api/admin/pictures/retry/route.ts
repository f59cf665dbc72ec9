import { adminApi } from "@/app/_handlers/admin";
import { readFetchStatus, retryPictures, retryRequest } from "@/lib/admin/pictures/status";
import { readBody } from "@/lib/platform/http/api";

export const POST = adminApi(async (request, { sql }) => {
  await retryPictures(sql, (await readBody(request, retryRequest)).id);
  return Response.json(await readFetchStatus(sql), { status: 202 });
});
