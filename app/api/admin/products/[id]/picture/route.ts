import { adminApiFor } from "@/app/_handlers/admin";
import { MAX_PICTURE_BYTES } from "@/lib/admin/pictures/limits";
import { setPicture } from "@/lib/admin/products/edit";
import { readBytes } from "@/lib/platform/http/api";
import { queryParam } from "@/lib/platform/http/query";

export const PUT = adminApiFor("product", async (request, { id, resizePicture, write }) => {
  const files = await resizePicture(await readBytes(request, MAX_PICTURE_BYTES));
  return Response.json(await setPicture(write, id, files, queryParam("was")));
});
