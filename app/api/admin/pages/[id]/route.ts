import { adminApiFor } from "@/app/_handlers/admin";
import { editTextPage, readTextPage, removeTextPage, TEXT_PAGE_BYTES, textPageEdit } from "@/lib/admin/shop/text-pages";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApiFor("page", async (_, { id, sql }) => Response.json(await readTextPage(sql, id)));

export const PATCH = adminApiFor("page", async (request, { id, write }) => {
  const edit = await readBody(request, textPageEdit, TEXT_PAGE_BYTES);
  return Response.json(await editTextPage(write, id, edit));
});

export const DELETE = adminApiFor("page", async (_, { id, write }) => {
  await removeTextPage(write, id);
  return new Response(null, { status: 204 });
});
