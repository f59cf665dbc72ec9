import { adminApiFor } from "@/app/_handlers/admin";
import { readHistory } from "@/lib/checkout/orders/history";
import { readOrder } from "@/lib/checkout/orders/read";

export const GET = adminApiFor("order", async (_, { id, sql }) => {
  const order = await readOrder(sql, "everyone", id);
  return Response.json({ ...order, history: await readHistory(sql, order) });
});
