import { goOnToPay } from "@/app/_handlers/pay";
import { type Submission, shopperApi } from "@/app/_handlers/shopper-api";
import { requireSession } from "@/app/api/account/entry";
import { countCookie } from "@/lib/checkout/cart/count";
import { clearDraft } from "@/lib/checkout/cart/draft";
import { ownerOf, ownersOf } from "@/lib/checkout/cart/shopper";
import { applyTypedQuantities, markMovedPrices } from "@/lib/checkout/cart/shown-lines";
import { applyTypedCode, enterCode } from "@/lib/checkout/discounts/enter";
import { checkOut, checkoutRequest } from "@/lib/checkout/orders/checkout";
import { replacingUnpaidOrders } from "@/lib/checkout/orders/withdraw";
import { requireCards } from "@/lib/checkout/payments/session";
import { services } from "@/lib/origin/services";
import { isForm } from "@/lib/platform/http/api";
import { parseInput } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";

export const POST = shopperApi(
  {
    pageFor: (reason) => (["invalid", "noCards", "cardAmount"].includes(reason) ? "checkout" : "cart"),
    draft: "checkout",
    explainFailure,
  },
  (submission) =>
    submit(submission).catch(async (error) => {
      const { request, shopper, body } = submission;
      const isRefusal = error instanceof Problem && error.status < 500;
      if (!isRefusal || !isForm(request)) throw error;
      await markMovedPrices(services().writer, ownerOf(shopper), body);
      // The cart's page knows no e-mail address or phone, and would go on showing the discount.
      if (error.fields.reason === "discountUsed") await enterCode(services(), ownerOf(shopper), "");
      throw error;
    }),
);

async function submit({ request, body, locale, shopper }: Submission): Promise<Response> {
  // A form that was shown to an account must not order from the guest's cart once that session has ended.
  if (isForm(request) && body.userId) requireSession(shopper);
  // A quantity or a code typed beside Place order changes the cart, so the order stops for the shopper to see the new total.
  if (isForm(request)) await applyTypedQuantities(services().writer, ownerOf(shopper), body);
  if (isForm(request)) await applyTypedCode(services(), ownerOf(shopper), body);
  const idempotencyKey = request.headers.get("idempotency-key") ?? body.idempotencyKey;
  // An empty address, as from a form whose field was cleared, asks for no mail.
  const email = body.email ?? shopper.session?.user.email;
  const asked = parseInput(checkoutRequest, { ...body, email, idempotencyKey });
  if (asked.payment === "card") requireCards(services());
  const { write, log, settings } = services();
  const { order, cart } = await replacingUnpaidOrders(services(), ownersOf(shopper), () =>
    checkOut(write, log, shopper, asked),
  );
  const cookies = [countCookie(settings, shopper, cart), ...clearDraft(settings, "checkout")];
  // A form that the browser's Back brought up again has the order's key, and may now ask for cash.
  return goOnToPay({ request, locale }, order, body.payment === "cash" ? "cash" : order.payment, {
    status: 201,
    cookies,
  });
}

const OUTCOMES = {
  "not-placed": "This request placed no order.",
  unknown: "The order may have been placed.",
  unpaid: "The order is placed, and is not paid yet.",
};

/** Says what became of the order. A form also gets its fields back, for the error page's button to send again. */
function explainFailure(problem: Problem, { request, body }: Pick<Submission, "request" | "body">): Problem {
  const order = (problem.fields.order ?? "not-placed") as keyof typeof OUTCOMES;
  const detail = `${problem.message} ${OUTCOMES[order]} Sending the same key again cannot order twice.`;
  return new Problem(problem.status, detail, { ...problem.fields, order, ...(isForm(request) && { form: body }) });
}
