import { shopperApi } from "@/app/_handlers/shopper-api";
import { cartJson } from "@/lib/checkout/cart/read";
import { ensureGuestCookie, ownerOf } from "@/lib/checkout/cart/shopper";
import { enterCode } from "@/lib/checkout/discounts/enter";
import { services } from "@/lib/origin/services";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi({ pageFor: () => "cart" }, async ({ request, body, locale, shopper: found }) => {
  const { shopper, cookies } = ensureGuestCookie(services().settings, found);
  const cart = await enterCode(services(), ownerOf(shopper), body.code);
  return reply(request, { next: pathTo("cart", locale), json: cartJson(cart), cookies });
});
