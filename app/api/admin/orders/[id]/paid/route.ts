import { adminApi } from "@/app/_handlers/admin";
import { markPaid } from "@/lib/admin/orders/fulfil";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApi<{ id: string }>(async (request, { id }, admin) => {
  const order = await markPaid(services().writer, parseId(id, "order id"), admin.name);
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});
