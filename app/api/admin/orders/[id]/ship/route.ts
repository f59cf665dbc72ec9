import { z } from "zod";
import { orderStepApi } from "@/app/_handlers/admin";
import { MAX_TRACKING_LENGTH, shipOrder } from "@/lib/admin/orders/fulfil";
import { readBody } from "@/lib/platform/http/api";
import { typedText } from "@/lib/platform/http/fields";

const shipment = z.strictObject({ tracking: typedText(MAX_TRACKING_LENGTH, 0).default("") });

export const POST = orderStepApi(async (request, { id, writer }, admin) => {
  const { tracking } = await readBody(request, shipment);
  return shipOrder(writer, id, tracking, admin.name);
});
