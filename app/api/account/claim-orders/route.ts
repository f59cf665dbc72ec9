import { shopperApi } from "@/app/_handlers/shopper-api";
import { requireSession } from "@/app/api/account/entry";
import { claimOrdersByEmail } from "@/lib/checkout/orders/guest";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi({ pageFor: () => "account" }, async ({ request, locale, shopper }, { writer }) => {
  const claimed = await claimOrdersByEmail(writer, requireSession(shopper));
  return reply(request, { next: pathTo("account", locale), json: { claimed } });
});
