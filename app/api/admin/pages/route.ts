import { adminApi } from "@/app/_handlers/admin";
import { addTextPage, listTextPages, newTextPage, TEXT_PAGE_BYTES } from "@/lib/admin/shop/text-pages";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApi(async (_, { sql }) => Response.json({ pages: await listTextPages(sql) }));

export const POST = adminApi(async (request, { write }) => {
  const page = await addTextPage(write, await readBody(request, newTextPage, TEXT_PAGE_BYTES));
  return Response.json(page, { status: 201 });
});
