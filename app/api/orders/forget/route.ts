import { shopperApi } from "@/app/_handlers/shopper-api";
import { forgetGuestOrders } from "@/lib/checkout/orders/guest";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi({ pageFor: () => "guestOrders" }, async ({ request, locale, shopper }, { sql }) => {
  await forgetGuestOrders(sql, shopper);
  return reply(request, { next: pathTo("guestOrders", locale) });
});
