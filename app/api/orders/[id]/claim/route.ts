import { shopperApi } from "@/app/_handlers/shopper-api";
import { requireSession } from "@/app/api/account/entry";
import { claimOrder } from "@/lib/checkout/orders/guest";
import { parseId } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi<{ id: string }>(
  { pageFor: () => "guestOrders" },
  async ({ request, locale, shopper }, { id, writer }) => {
    const order = await claimOrder(writer, shopper, requireSession(shopper), parseId(id, "order id"));
    return reply(request, { next: `${pathTo("order", locale, order.id)}?claimed=1`, json: order });
  },
);
