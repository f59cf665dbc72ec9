import { requireSession } from "@/lib/accounts/entry";
import { shopperApi } from "@/lib/cart/shopper-api";
import { parseId } from "@/lib/http/parse";
import { reply } from "@/lib/http/reply";
import { pathTo } from "@/lib/http/routes";
import { claimOrder } from "@/lib/orders/guest";
import { shop } from "@/lib/shop";

export const POST = shopperApi<{ id: string }>(
  { pageFor: () => "guestOrders" },
  async ({ request, locale, shopper }, { id }) => {
    const order = await claimOrder(shop(), shopper, requireSession(shopper), parseId(id, "order id"));
    return reply(request, { next: `${pathTo("order", locale, order.id)}?claimed=1`, json: order });
  },
);
