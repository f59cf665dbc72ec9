import { z } from "zod";
import { countCookie } from "@/lib/checkout/cart/count";
import type { Addition } from "@/lib/checkout/cart/edit";
import { MAX_QUANTITY } from "@/lib/checkout/cart/limits";
import { type Cart, cartJson } from "@/lib/checkout/cart/read";
import { ownerOf, recognise } from "@/lib/checkout/cart/shopper";
import { type Shop, shop } from "@/lib/origin/services";
import type { RouteHandler } from "@/lib/platform/http/api";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, parseInput } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";
import { shopperApi } from "./shopper-api";

/** A route that changes one line of the shopper's cart, and answers with the cart. */
export function cartApi(
  edit: (shop: Shop, owner: string, item: Addition) => Promise<Cart>,
  { minQuantity }: { minQuantity: number },
): RouteHandler<Record<string, never>> {
  const item = z.object({
    productId: wholeNumber(1, MAX_ID),
    quantity: wholeNumber(minQuantity, MAX_QUANTITY),
    tapKey: z.string().max(64).optional(),
  });
  return shopperApi({ pageFor: () => "cart" }, async ({ request, body, locale, shopper: found }) => {
    const { shopper, cookies } = recognise(shop(), found);
    const cart = await edit(shop(), ownerOf(shopper), parseInput(item, body));
    cookies.push(countCookie(shop().settings, shopper, cart));
    return reply(request, { next: pathTo("cart", locale), json: cartJson(cart), cookies });
  });
}
