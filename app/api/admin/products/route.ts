import { adminApi } from "@/app/_handlers/admin";
import { createProduct } from "@/lib/admin/products/edit";
import { newProduct } from "@/lib/admin/products/fields";
import { PRODUCT_BODY_LIMIT } from "@/lib/admin/products/limits";
import { findProducts, productFilter } from "@/lib/admin/products/read";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApi(async (_, { sql }) => Response.json(await findProducts(sql, productFilter())));

export const POST = adminApi(async (request, { write }) =>
  Response.json(await createProduct(write, await readBody(request, newProduct, PRODUCT_BODY_LIMIT)), {
    status: 201,
  }),
);
