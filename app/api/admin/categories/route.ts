import { adminApi } from "@/app/_handlers/admin";
import { createCategory } from "@/lib/admin/categories/edit";
import { newCategory } from "@/lib/admin/categories/fields";
import { listCategories } from "@/lib/admin/categories/read";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApi(async (_, { sql }) => Response.json({ categories: await listCategories(sql) }));

export const POST = adminApi(async (request, { write }) =>
  Response.json(await createCategory(write, await readBody(request, newCategory)), { status: 201 }),
);
