import { z } from "zod";
import { api } from "@/app/_handlers/api";
import { goOnToPay } from "@/app/_handlers/pay";
import { shopperApi } from "@/app/_handlers/shopper-api";
import { findShopper, ownersOf } from "@/lib/checkout/cart/shopper";
import { readOrder } from "@/lib/checkout/orders/read";
import { heldCookie } from "@/lib/checkout/payments/held";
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
  const cookie = await refresh(request, id).catch(() => undefined);
  const locale = new URL(request.url).searchParams.get("locale") === "vi" ? "vi" : "en";
  return seeOther(`${pathTo("order", locale, id)}?placed=1`, cookie ? [["Set-Cookie", cookie]] : []);
});

async function refresh(request: Request, id: number): Promise<string> {
  const { sql, accounts, settings } = services();
  await readOrder(sql, ownersOf(await findShopper(accounts, request.headers)), id);
  await checkSession(services(), id);
  return heldCookie(sql, settings, id);
}
