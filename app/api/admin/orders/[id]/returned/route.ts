import { adminApiFor } from "@/app/_handlers/admin";
import { markReturned } from "@/lib/admin/orders/fulfil";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApiFor("order", async (request, { id, write }, admin) => {
  const order = await markReturned(write, id, admin.name);
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});
