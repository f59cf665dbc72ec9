import { adminApi } from "@/app/_handlers/admin";
import { editCategory, removeCategory } from "@/lib/admin/categories/edit";
import { categoryEdit } from "@/lib/admin/categories/fields";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

const categoryId = (text: string): number => parseId(text, "category id");

export const PATCH = adminApi<{ id: string }>(async (request, { id }) =>
  Response.json(await editCategory(services().write, categoryId(id), await readBody(request, categoryEdit))),
);

export const DELETE = adminApi<{ id: string }>(async (_request, { id }) => {
  const moveTo = queryParam("moveTo");
  await removeCategory(services().write, categoryId(id), moveTo ? categoryId(moveTo) : undefined);
  return new Response(null, { status: 204 });
});
