import { z } from "zod";
import type { Sql } from "@/db/client";
import { countCookie } from "@/lib/checkout/cart/count";
import type { Addition } from "@/lib/checkout/cart/edit";
import { MAX_QUANTITY } from "@/lib/checkout/cart/limits";
import { type Cart, cartJson } from "@/lib/checkout/cart/read";
import { ensureGuestCookie, ownerOf } from "@/lib/checkout/cart/shopper";
import { services } from "@/lib/origin/services";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, parseInput } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";
import type { RouteHandler } from "./api";
import { shopperApi } from "./shopper-api";

/** A route that changes one line of the shopper's cart, and answers with the cart. */
export function cartApi(
  edit: (writer: Sql, owner: string, item: Addition) => Promise<Cart>,
  { minQuantity }: { minQuantity: number },
): RouteHandler<Record<string, never>> {
  const item = z.object({
    productId: wholeNumber(1, MAX_ID),
    quantity: wholeNumber(minQuantity, MAX_QUANTITY),
    tapKey: z.string().max(64).optional(),
  });
  return shopperApi({ pageFor: () => "cart" }, async ({ request, body, locale, shopper: found }) => {
    const { shopper, cookies } = ensureGuestCookie(services().settings, found);
    const cart = await edit(services().writer, ownerOf(shopper), parseInput(item, body));
    cookies.push(countCookie(services().settings, shopper, cart));
    return reply(request, { next: pathTo("cart", locale), json: cartJson(cart), cookies });
  });
}
