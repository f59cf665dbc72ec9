import { adminApiFor } from "@/app/_handlers/admin";
import { markPaid } from "@/lib/admin/orders/fulfil";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApiFor("order", async (request, { id, writer }, admin) => {
  const order = await markPaid(writer, id, admin.name);
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});
