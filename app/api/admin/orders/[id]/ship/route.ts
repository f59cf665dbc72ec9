import { z } from "zod";
import { adminApi } from "@/app/_handlers/admin";
import { MAX_TRACKING_LENGTH, shipOrder } from "@/lib/admin/orders/fulfil";
import { services } from "@/lib/origin/services";
import { readBody } from "@/lib/platform/http/api";
import { typedText } from "@/lib/platform/http/fields";
import { parseId } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";

const shipment = z.strictObject({ tracking: typedText(MAX_TRACKING_LENGTH, 0).default("") });

export const POST = adminApi<{ id: string }>(async (request, { id }, admin) => {
  const { tracking } = await readBody(request, shipment);
  const order = await shipOrder(services().writer, parseId(id, "order id"), tracking, admin.name);
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});
