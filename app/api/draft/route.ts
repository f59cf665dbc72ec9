import { z } from "zod";
import { shopperApi } from "@/app/_handlers/shopper-api";
import { countCookie } from "@/lib/checkout/cart/count";
import { draftCookies } from "@/lib/checkout/cart/draft";
import { ownerOf } from "@/lib/checkout/cart/shopper";
import { applyTypedQuantities, markMovedPrices } from "@/lib/checkout/cart/shown-lines";
import { applyTypedCode } from "@/lib/checkout/discounts/enter";
import { services } from "@/lib/origin/services";
import { localPath } from "@/lib/platform/http/fields";
import { parseInput } from "@/lib/platform/http/parse";
import { reply } from "@/lib/platform/http/reply";
import { splitUrl } from "@/lib/platform/http/split-url";
import { pathTo } from "@/lib/routes";

const departure = z.object({
  draft: z.enum(["checkout", "account"]).catch("checkout"),
  to: localPath.optional(),
});

/** Where a form goes when the shopper leaves it unsent. It keeps what was typed, and leads on to `to` or the cart. */
export const POST = shopperApi(
  { pageFor: () => "cart", draft: "checkout" },
  async ({ request, body, locale, shopper }) => {
    const { settings } = services();
    const { draft, to } = parseInput(departure, body);
    const cart = await applyTypedQuantities(services().writer, ownerOf(shopper), body);
    await markMovedPrices(services().writer, ownerOf(shopper), body);
    const hasCode = await applyTypedCode(services(), ownerOf(shopper), body);
    const cookies = draftCookies(settings, draft, shopper, body);
    if (cart) cookies.push(countCookie(settings, shopper, cart));

    const [path, search] = splitUrl(to ?? pathTo("cart", locale) + (hasCode ? "#discount" : ""));
    const query = new URLSearchParams(search);
    // These told of an earlier post, and the shopper has typed on since.
    for (const name of ["notice", "saved", "code"]) query.delete(name);
    if (draft === "account") query.set("draft", "1");
    return reply(request, { next: query.size > 0 ? `${path}?${query}` : path, cookies });
  },
);
