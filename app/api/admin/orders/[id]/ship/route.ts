import { z } from "zod";
import { adminApiFor } from "@/app/_handlers/admin";
import { MAX_TRACKING_LENGTH, shipOrder } from "@/lib/admin/orders/fulfil";
import { readBody } from "@/lib/platform/http/api";
import { typedText } from "@/lib/platform/http/fields";
import { reply } from "@/lib/platform/http/reply";

const shipment = z.strictObject({ tracking: typedText(MAX_TRACKING_LENGTH, 0).default("") });

export const POST = adminApiFor("order", async (request, { id, writer }, admin) => {
  const { tracking } = await readBody(request, shipment);
  const order = await shipOrder(writer, id, tracking, admin.name);
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});
