import { z } from "zod";
import { adminApi } from "@/app/_handlers/admin";
import { readAmount } from "@/lib/admin/price-files/amount";
import { refundOrder, refundRequest } from "@/lib/checkout/orders/refund";
import { services } from "@/lib/origin/services";
import { isForm, readBody } from "@/lib/platform/http/api";
import { parseId, parseInput } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { reply } from "@/lib/platform/http/reply";

export const POST = adminApi<{ id: string }>(async (request, { id }, admin) => {
  const body = await readBody(request, z.looseObject({}, "The body must be an object."));
  const asked = parseInput(refundRequest, {
    ...(isForm(request) ? fromForm(body) : body),
    idempotencyKey: request.headers.get("idempotency-key") ?? body.idempotencyKey,
  });
  const order = await refundOrder(services(), parseId(id, "order id"), asked, admin.name);
  return reply(request, { next: `/admin/orders/${order.id}`, json: order });
});

/** The form has its amount as people write it, and a field `restock-<product id>` for each line. */
function fromForm(form: Record<string, unknown>): object {
  const restock = Object.entries(form)
    .filter(([name, quantity]) => name.startsWith("restock-") && Number(quantity) !== 0)
    .map(([name, quantity]) => ({ productId: name.replace("restock-", ""), quantity }));
  try {
    return { amount: readAmount(String(form.amount)), restock: restock.length > 0 ? restock : form.restock };
  } catch (error) {
    throw new Problem(400, `amount: ${(error as Error).message}`);
  }
}
