import { saveAddress } from "@/lib/accounts/address";
import { requireSession } from "@/lib/accounts/entry";
import { clearDraft } from "@/lib/cart/draft";
import { shopperApi } from "@/lib/cart/shopper-api";
import { parseInput } from "@/lib/http/parse";
import { reply } from "@/lib/http/reply";
import { pathTo } from "@/lib/http/routes";
import { delivery } from "@/lib/orders/delivery";
import { shop } from "@/lib/shop";

export const POST = shopperApi(
  { pageFor: () => "account", draft: "account" },
  async ({ request, body, locale, shopper }) => {
    const session = requireSession(shopper);
    const address = parseInput(delivery, body);
    await saveAddress(shop().sql, session, address);
    // Checkout starts with this address from now on, and not with one that was typed before it.
    const cookies = [clearDraft(shop().settings, "account"), clearDraft(shop().settings, "checkout")];
    return reply(request, { next: `${pathTo("account", locale)}?saved=1`, json: address, cookies });
  },
);
