import { adminApi } from "@/app/_handlers/admin";
import { editTextPage, readTextPage, removeTextPage, TEXT_PAGE_BYTES, textPageEdit } from "@/lib/admin/shop/text-pages";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_request, { id }) =>
  Response.json(await readTextPage(services().sql, parseId(id, "page id"))),
);

export const PATCH = adminApi<{ id: string }>(async (request, { id }) => {
  const edit = await readBody(request, textPageEdit, TEXT_PAGE_BYTES);
  return Response.json(await editTextPage(services().write, parseId(id, "page id"), edit));
});

export const DELETE = adminApi<{ id: string }>(async (_request, { id }) => {
  await removeTextPage(services().write, parseId(id, "page id"));
  return new Response(null, { status: 204 });
});
