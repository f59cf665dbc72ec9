import { adminApi } from "@/app/_handlers/admin";
import { MAX_PICTURE_BYTES } from "@/lib/admin/pictures/limits";
import { setPicture } from "@/lib/admin/products/picture";
import { services } from "@/lib/origin/services";
import { readBytes } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

export const PUT = adminApi<{ id: string }>(async (request, { id }) => {
  const files = await services().resizePicture(await readBytes(request, MAX_PICTURE_BYTES));
  return Response.json(await setPicture(services().write, parseId(id), files, queryParam("was")));
});
