import { adminApiFor } from "@/app/_handlers/admin";
import { editGroup } from "@/lib/admin/products/edit-group";
import { groupEdit } from "@/lib/admin/products/group-fields";
import { PRODUCT_BODY_LIMIT } from "@/lib/admin/products/limits";
import { readGroup } from "@/lib/admin/products/read-group";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApiFor("product", async (_, { id, sql }) => Response.json(await readGroup(sql, id)));

export const PATCH = adminApiFor("product", async (request, { id, write }) =>
  Response.json(await editGroup(write, id, await readBody(request, groupEdit, PRODUCT_BODY_LIMIT))),
);
