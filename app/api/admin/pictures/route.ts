import { adminApi } from "@/app/_handlers/admin";
import { MAX_PICTURE_BYTES } from "@/lib/admin/pictures/limits";
import { readFetchStatus } from "@/lib/admin/pictures/status";
import { storePicture } from "@/lib/admin/pictures/store";
import { services } from "@/lib/origin/services";
import { readBytes } from "@/lib/platform/http/api";

export const GET = adminApi(async () => Response.json(await readFetchStatus(services().sql)));

export const POST = adminApi(async (request) => {
  const files = await services().resizePicture(await readBytes(request, MAX_PICTURE_BYTES));
  const { small, large } = await storePicture(services().sql, "upload", files);
  return Response.json({ small, large }, { status: 201 });
});
