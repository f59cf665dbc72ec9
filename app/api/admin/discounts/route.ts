import { adminApi } from "@/app/_handlers/admin";
import { addDiscount, newDiscount } from "@/lib/admin/discounts/edit";
import { listDiscounts } from "@/lib/admin/discounts/read";
import { readBody } from "@/lib/platform/http/api";
import { beforeParam } from "@/lib/platform/http/query";

export const GET = adminApi(async (_, { sql }) => Response.json(await listDiscounts(sql, beforeParam())));

export const POST = adminApi(async (request, { sql }) =>
  Response.json(await addDiscount(sql, await readBody(request, newDiscount)), { status: 201 }),
);
