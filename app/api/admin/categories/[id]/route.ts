import { adminApiFor } from "@/app/_handlers/admin";
import { editCategory, removeCategory } from "@/lib/admin/categories/edit";
import { categoryEdit } from "@/lib/admin/categories/fields";
import { readBody } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

export const PATCH = adminApiFor("category", async (request, { id, write }) =>
  Response.json(await editCategory(write, id, await readBody(request, categoryEdit))),
);

export const DELETE = adminApiFor("category", async (_, { id, write }) => {
  const moveTo = queryParam("moveTo");
  await removeCategory(write, id, moveTo ? parseId(moveTo, "category id") : undefined);
  return new Response(null, { status: 204 });
});
