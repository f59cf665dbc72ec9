import { shopperApi } from "@/lib/cart/shopper-api";
import { reply } from "@/lib/http/reply";
import { pathTo } from "@/lib/http/routes";
import { forgetGuestOrders } from "@/lib/orders/guest";
import { shop } from "@/lib/shop";

export const POST = shopperApi({ pageFor: () => "guestOrders" }, async ({ request, locale, shopper }) => {
  await forgetGuestOrders(shop().sql, shopper);
  return reply(request, { next: pathTo("guestOrders", locale) });
});
