import { adminApi } from "@/app/_handlers/admin";
import { addTextPage, listTextPages, newTextPage, TEXT_PAGE_BYTES } from "@/lib/admin/shop/text-pages";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApi(async () => Response.json({ pages: await listTextPages(services().sql) }));

export const POST = adminApi(async (request) => {
  const page = await addTextPage(services().write, await readBody(request, newTextPage, TEXT_PAGE_BYTES));
  return Response.json(page, { status: 201 });
});
