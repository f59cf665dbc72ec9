import { z } from "zod";
import type { RouteHandler } from "@/lib/http/api";
import { wholeNumber } from "@/lib/http/fields";
import { MAX_ID, parseInput } from "@/lib/http/parse";
import { reply } from "@/lib/http/reply";
import { pathTo } from "@/lib/http/routes";
import { type Shop, shop } from "@/lib/shop";
import { countCookie } from "./count";
import type { Addition } from "./edit";
import { MAX_QUANTITY } from "./limits";
import { type Cart, cartJson } from "./read";
import { ownerOf, recognise } from "./shopper";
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
