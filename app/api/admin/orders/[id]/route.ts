import { adminApiFor } from "@/app/_handlers/admin";
import { correction, correctOrder } from "@/lib/admin/orders/correct";
import { readHistory } from "@/lib/checkout/orders/history";
import { readOrder } from "@/lib/checkout/orders/read";
import { readBody } from "@/lib/platform/http/api";

export const GET = adminApiFor("order", async (_, { id, sql }) => {
  const order = await readOrder(sql, "everyone", id);
  return Response.json({ ...order, history: await readHistory(sql, order) });
});

export const PATCH = adminApiFor("order", async (request, { id, writer }, admin) =>
  Response.json(await correctOrder(writer, id, await readBody(request, correction), admin.name)),
);
