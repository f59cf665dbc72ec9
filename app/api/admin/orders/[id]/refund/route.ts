import { z } from "zod";
import { orderStepApi } from "@/app/_handlers/admin";
import { readRefundForm } from "@/lib/admin/orders/refund-form";
import { refundOrder } from "@/lib/checkout/orders/refund";
import { refundRequest } from "@/lib/checkout/orders/refund-plan";
import { isForm, readBody } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";

export const POST = orderStepApi(async (request, { id, ...services }, admin) => {
  const body = await readBody(request, z.looseObject({}, "The body must be an object."));
  const fields = { ...body, idempotencyKey: request.headers.get("idempotency-key") ?? body.idempotencyKey };
  const asked = isForm(request) ? readRefundForm(fields) : parseInput(refundRequest, fields);
  return refundOrder(services, id, asked, admin.name);
});
