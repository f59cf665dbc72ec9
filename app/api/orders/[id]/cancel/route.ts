import { z } from "zod";
import { backToOrder } from "@/app/_handlers/pay";
import { shopperApi } from "@/app/_handlers/shopper-api";
import { countCookie } from "@/lib/checkout/cart/count";
import { draftCookies } from "@/lib/checkout/cart/draft";
import { readCart } from "@/lib/checkout/cart/read";
import { ownerOf, ownersOf } from "@/lib/checkout/cart/shopper";
import { readOrder } from "@/lib/checkout/orders/read";
import { cancelUnpaidOrder } from "@/lib/checkout/orders/withdraw";
import { heldCookie } from "@/lib/checkout/payments/held";
import { services } from "@/lib/origin/services";
import { isForm } from "@/lib/platform/http/api";
import { parseId, parseInput } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { report } from "@/lib/platform/log";
import { pathTo } from "@/lib/routes";

const choice = z.object({ toCart: z.union([z.boolean(), z.stringbool()], "must be true or false").default(false) });

export const POST = shopperApi<{ id: string }>({ pageFor: () => "cart" }, async (submission, params) => {
  const { request, body, locale, shopper } = submission;
  const { sql, settings, log } = services();
  const { toCart } = parseInput(choice, body);
  const { id } = await readOrder(sql, ownersOf(shopper), parseId(params.id, "order id"));
  try {
    const order = await cancelUnpaidOrder(services(), id, toCart ? ownerOf(shopper) : undefined);
    const held = await heldCookie(sql, settings, id);
    if (!toCart) return reply(request, { next: pathTo("order", locale, id), json: order, cookies: [held] });
    const cookies = [
      held,
      countCookie(settings, shopper, await readCart(sql, ownerOf(shopper))),
      ...draftCookies(settings, "checkout", shopper, order),
    ];
    return reply(request, { next: pathTo("checkout", locale), json: order, cookies });
  } catch (error) {
    if (isForm(request)) return backToOrder(submission, id, report(log, error));
    throw error;
  }
});
