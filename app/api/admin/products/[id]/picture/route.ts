import { adminApi } from "@/app/_handlers/admin";
import { setPicture } from "@/lib/admin/products/picture";
import { MAX_PICTURE_BYTES } from "@/lib/admin/products/picture-limits";
import { services } from "@/lib/origin/services";
import { readBytes } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

export const PUT = adminApi<{ id: string }>(async (request, { id }) => {
  const upload = await readBytes(request, MAX_PICTURE_BYTES);
  return Response.json(await setPicture(services().write, parseId(id), upload, queryParam("was")));
});
