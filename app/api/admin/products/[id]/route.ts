import { adminApiFor } from "@/app/_handlers/admin";
import { editProduct } from "@/lib/admin/products/edit";
import { productEdit } from "@/lib/admin/products/fields";
import { PRODUCT_BODY_LIMIT } from "@/lib/admin/products/limits";
import { readProduct } from "@/lib/admin/products/read";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApiFor("product", async (_, { id, sql }) => Response.json(await readProduct(sql, id)));

export const PATCH = adminApiFor("product", async (request, { id, write }) =>
  Response.json(await editProduct(write, id, await readBody(request, productEdit, PRODUCT_BODY_LIMIT))),
);
