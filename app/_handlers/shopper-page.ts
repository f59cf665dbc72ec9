import { headers } from "next/headers";
import type { ShopperPage } from "@/components/selling/shopper-page";
import { type DraftName, NO_DRAFT, readDraft } from "@/lib/checkout/cart/draft";
import { REASONS, stopsCheckout } from "@/lib/checkout/cart/refusal";
import { findShopper } from "@/lib/checkout/cart/shopper";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";

/** The other half of `shopperApi`: what a private page knows about its request. */
export async function shopperPage(form: DraftName = "checkout"): Promise<ShopperPage> {
  const request = await headers();
  const notice = REASONS.find((reason) => reason === queryParam("notice"));
  const shopper = await findShopper(services().accounts, request);
  // An unsaved edit must not pass for the saved address, so it shows only on the way back from its own post.
  const isWanted = form === "checkout" || notice || queryParam("draft");
  const draft = isWanted ? readDraft(request, form, shopper) : NO_DRAFT;
  // Back brings up the address of a refusal again. An order that was placed since has cleared that refusal's draft.
  const isOutdated = (stopsCheckout(notice) || notice === "empty") && draft === NO_DRAFT;
  return {
    locale: requestContext().locale,
    shopper,
    takesCards: Boolean(services().cards),
    notice: isOutdated ? undefined : notice,
    draft: { ...draft, invalid: notice === "invalid" ? draft.invalid : [] },
  };
}
