import { adminApi } from "@/app/_handlers/admin";
import { MAX_PICTURE_BYTES } from "@/lib/admin/pictures/limits";
import { readFetchStatus } from "@/lib/admin/pictures/status";
import { storePicture } from "@/lib/admin/pictures/store";
import { readBytes } from "@/lib/platform/http/api";

export const GET = adminApi(async (_, { sql }) => Response.json(await readFetchStatus(sql)));

export const POST = adminApi(async (request, { resizePicture, sql }) => {
  const files = await resizePicture(await readBytes(request, MAX_PICTURE_BYTES));
  const { small, large } = await storePicture(sql, "upload", files);
  return Response.json({ small, large }, { status: 201 });
});
