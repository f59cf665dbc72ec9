import { headers } from "next/headers";
import { type Draft, type DraftName, NO_DRAFT, readDraft } from "@/lib/checkout/cart/draft";
import { REASONS, type Reason } from "@/lib/checkout/cart/refusal";
import { findShopper, type Shopper } from "@/lib/checkout/cart/shopper";
import { shop } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";
import { visit } from "@/lib/platform/http/request-context";
import type { Locale } from "@/lib/platform/i18n/locale";

export interface ShopperPage {
  locale: Locale;
  shopper: Shopper;
  /** Why a form post came back to this page, if one did. */
  notice: Reason | undefined;
  draft: Draft;
}

/** The other half of `shopperApi`: what a private page knows about its request. */
export async function shopperPage(form: DraftName = "checkout"): Promise<ShopperPage> {
  const request = await headers();
  const notice = REASONS.find((reason) => reason === queryParam("notice"));
  const shopper = await findShopper(shop(), request);
  // An unsaved edit must not pass for the saved address, so it shows only on the way back from its own post.
  const isWanted = form === "checkout" || notice || queryParam("draft");
  const { values, invalid } = isWanted ? readDraft(request, form, shopper) : NO_DRAFT;
  return { locale: visit().locale, shopper, notice, draft: { values, invalid: notice === "invalid" ? invalid : [] } };
}
