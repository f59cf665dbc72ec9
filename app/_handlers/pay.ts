import type { Order } from "@/lib/checkout/orders/read";
import { heldCookie } from "@/lib/checkout/payments/held";
import { chooseCash, paymentUrl } from "@/lib/checkout/payments/session";
import { services } from "@/lib/origin/services";
import { isForm } from "@/lib/platform/http/api";
import { Problem } from "@/lib/platform/http/problem";
import { reply } from "@/lib/platform/http/reply";
import { report } from "@/lib/platform/log";
import { pathTo } from "@/lib/routes";
import type { Submission } from "./shopper-api";

/** Answers with the next step for an order that exists: Stripe's page if a card is still to pay it, or else its own page. */
export async function goOnToPay(
  { request, locale }: Pick<Submission, "request" | "locale">,
  { id, total, payment }: Pick<Order, "id" | "total" | "payment">,
  chosen: Order["payment"],
  answer: { status?: number; cookies?: string[] } = {},
): Promise<Response> {
  const { sql, settings, cards } = services();
  const page = pathTo("order", locale, id);
  try {
    if (payment === "card" && chosen === "cash") await chooseCash(services(), id);
    const url = payment === "card" ? await paymentUrl(services(), id) : undefined;
    const cookies = [...(answer.cookies ?? []), ...(cards ? [await heldCookie(sql, settings, id)] : [])];
    return reply(request, {
      ...answer,
      cookies,
      next: url ?? `${page}?placed=1`,
      json: { id, total, paymentUrl: url },
    });
  } catch (error) {
    const problem = report(services().log, error);
    if (isForm(request)) return backToOrder({ request, locale }, id, problem, answer.cookies);
    throw new Problem(problem.status, problem.message, { ...problem.fields, order: "unpaid", id });
  }
}

/** Sends a form that failed to its order's page, which says why. */
export function backToOrder(
  { request, locale }: Pick<Submission, "request" | "locale">,
  id: number,
  { fields }: Problem,
  cookies?: string[],
): Response {
  return reply(request, { next: `${pathTo("order", locale, id)}?notice=${fields.reason ?? "cardsAway"}`, cookies });
}
