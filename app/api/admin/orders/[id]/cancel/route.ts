import { adminApiFor } from "@/app/_handlers/admin";
import { cancelOrder } from "@/lib/checkout/orders/cancel";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApiFor("order", async (request, { id, ...services }, admin) => {
  const order = await cancelOrder(services, id, admin.name);
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});
