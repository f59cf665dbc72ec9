import { type Submission, shopperApi } from "@/app/_handlers/shopper-api";
import { requireSession } from "@/app/api/account/entry";
import { countCookie } from "@/lib/checkout/cart/count";
import { clearDraft } from "@/lib/checkout/cart/draft";
import { ownerOf } from "@/lib/checkout/cart/shopper";
import { applyTypedQuantities, markMovedPrices } from "@/lib/checkout/cart/shown-lines";
import { checkOut, checkoutRequest } from "@/lib/checkout/orders/checkout";
import { services } from "@/lib/origin/services";
import { isForm } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi(
  { pageFor: (reason) => (reason === "invalid" ? "checkout" : "cart"), draft: "checkout", explainFailure },
  (submission) =>
    submit(submission).catch(async (error) => {
      const { request, shopper, body } = submission;
      const isRefusal = error instanceof Problem && error.status < 500;
      if (isRefusal && isForm(request)) await markMovedPrices(services().writer, ownerOf(shopper), body);
      throw error;
    }),
);

async function submit({ request, body, locale, shopper }: Submission): Promise<Response> {
  // A form that was shown to an account must not order from the guest's cart once that session has ended.
  if (isForm(request) && body.userId) requireSession(shopper);
  // A quantity typed beside Place order changes the cart, so the order stops for the shopper to see the new total.
  if (isForm(request)) await applyTypedQuantities(services().writer, ownerOf(shopper), body);
  const idempotencyKey = request.headers.get("idempotency-key") ?? body.idempotencyKey;
  const { order, cart } = await checkOut(
    services().write,
    services().log,
    shopper,
    parseInput(checkoutRequest, { ...body, idempotencyKey }),
  );
  const { settings } = services();
  const cookies = [countCookie(settings, shopper, cart), clearDraft(settings, "checkout")];
  return reply(request, { next: `${pathTo("order", locale, order.id)}?placed=1`, status: 201, json: order, cookies });
}

/** Says what became of the order. A form also gets its fields back, for the error page's button to send again. */
function explainFailure(problem: Problem, { request, body }: Pick<Submission, "request" | "body">): Problem {
  const order = problem.fields.order ?? "not-placed";
  const outcome = order === "unknown" ? "The order may have been placed." : "This request placed no order.";
  const detail = `${problem.message} ${outcome} Sending the same key again cannot order twice.`;
  return new Problem(problem.status, detail, { order, ...(isForm(request) && { form: body }) });
}
