import { adminApi } from "@/app/_handlers/admin";
import { editProduct } from "@/lib/admin/products/edit";
import { productEdit } from "@/lib/admin/products/fields";
import { PRODUCT_BODY_LIMIT } from "@/lib/admin/products/limits";
import { readProduct } from "@/lib/admin/products/read";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_request, { id }) =>
  Response.json(await readProduct(services().sql, parseId(id))),
);

export const PATCH = adminApi<{ id: string }>(async (request, { id }) =>
  Response.json(
    await editProduct(services().write, parseId(id), await readBody(request, productEdit, PRODUCT_BODY_LIMIT)),
  ),
);
