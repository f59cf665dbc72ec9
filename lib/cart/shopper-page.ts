import { headers } from "next/headers";
import { queryParam } from "@/lib/http/query";
import { visit } from "@/lib/http/visit";
import type { Locale } from "@/lib/i18n/locale";
import { shop } from "@/lib/shop";
import { type Draft, type DraftName, NO_DRAFT, readDraft } from "./draft";
import { REASONS, type Reason } from "./refusal";
import { findShopper, type Shopper } from "./shopper";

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
