import { z } from "zod";
import { api } from "@/app/_handlers/api";
import { goOnToPay } from "@/app/_handlers/pay";
import { shopperApi } from "@/app/_handlers/shopper-api";
import { findShopper, ownersOf } from "@/lib/checkout/cart/shopper";
import { readOrder } from "@/lib/checkout/orders/read";
import { readCardPayment } from "@/lib/checkout/payments/read";
import { checkSession, paymentMethod } from "@/lib/checkout/payments/session";
import { services } from "@/lib/origin/services";
import { seeOther } from "@/lib/platform/http/api";
import { parseId, parseInput } from "@/lib/platform/http/parse";
import { pathTo } from "@/lib/routes";

const choice = z.object({ payment: paymentMethod });

export const POST = shopperApi<{ id: string }>({ pageFor: () => "cart" }, async (submission, { id }) => {
  const { payment } = parseInput(choice, submission.body);
  const order = await readOrder(services().sql, ownersOf(submission.shopper), parseId(id, "order id"));
  return goOnToPay(submission, order, payment);
});

/** Where Stripe sends the shopper back to, paid or not. They may get here before Stripe's event does. */
export const GET = api<{ id: string }>(async (request, params) => {
  const id = parseId(params.id, "order id");
  // Whatever goes wrong here, the order's page has the right thing to say, and the sweep asks Stripe again.
  await refresh(request, id).catch(() => {});
  const locale = new URL(request.url).searchParams.get("locale") === "vi" ? "vi" : "en";
  return seeOther(`${pathTo("order", locale, id)}?placed=1`);
});

async function refresh(request: Request, id: number): Promise<void> {
  const { sql, accounts } = services();
  await readOrder(sql, ownersOf(await findShopper(accounts, request.headers)), id);
  const payment = await readCardPayment(sql, id);
  if (payment?.status === "waiting") await checkSession(services(), payment);
}
