import { adminApiFor } from "@/app/_handlers/admin";
import { discountEdit, editDiscount, removeDiscount } from "@/lib/admin/discounts/edit";
import { readDiscount } from "@/lib/admin/discounts/read";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApiFor("discount", async (_, { id, sql }) => Response.json(await readDiscount(sql, id)));

export const PATCH = adminApiFor("discount", async (request, { id, writer }) =>
  Response.json(await editDiscount(writer, id, await readBody(request, discountEdit))),
);

export const DELETE = adminApiFor("discount", async (_, { id, writer }) => {
  await removeDiscount(writer, id);
  return new Response(null, { status: 204 });
});
