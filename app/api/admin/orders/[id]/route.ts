import { adminApi } from "@/app/_handlers/admin";
import { readHistory } from "@/lib/checkout/orders/history";
import { readOrder } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const GET = adminApi<{ id: string }>(async (_request, { id }) => {
  const order = await readOrder(services().sql, "everyone", parseId(id, "order id"));
  return Response.json({ ...order, history: await readHistory(services().sql, order) });
});
