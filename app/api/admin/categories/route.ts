import { adminApi } from "@/app/_handlers/admin";
import { createCategory } from "@/lib/admin/categories/edit";
import { newCategory } from "@/lib/admin/categories/fields";
import { listCategories } from "@/lib/admin/categories/read";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApi(async () => Response.json({ categories: await listCategories(services().sql) }));

export const POST = adminApi(async (request) =>
  Response.json(await createCategory(services().write, await readBody(request, newCategory)), { status: 201 }),
);
