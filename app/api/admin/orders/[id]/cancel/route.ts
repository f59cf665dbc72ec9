import { adminApi } from "@/app/_handlers/admin";
import { cancelOrder } from "@/lib/checkout/orders/cancel";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApi<{ id: string }>(async (request, { id }) => {
  const order = await cancelOrder(services().write, parseId(id, "order id"));
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});
