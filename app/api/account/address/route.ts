import { shopperApi } from "@/app/_handlers/shopper-api";
import { requireSession } from "@/app/api/account/entry";
import { clearDraft } from "@/lib/checkout/cart/draft";
import { saveAddress } from "@/lib/checkout/orders/address";
import { delivery } from "@/lib/checkout/orders/delivery";
import { parseInput } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { pathTo } from "@/lib/routes";

export const POST = shopperApi(
  { pageFor: () => "account", draft: "account" },
  async ({ request, body, locale, shopper }, { sql, settings }) => {
    const session = requireSession(shopper);
    const address = parseInput(delivery, body);
    await saveAddress(sql, session, address);
    // Checkout starts with this address from now on, and not with one that was typed before it.
    const cookies = [...clearDraft(settings, "account"), ...clearDraft(settings, "checkout")];
    return reply(request, { next: `${pathTo("account", locale)}?saved=1`, json: address, cookies });
  },
);
