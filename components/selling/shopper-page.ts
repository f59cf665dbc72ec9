import type { Draft } from "@/lib/checkout/cart/draft";
import type { Reason } from "@/lib/checkout/cart/refusal";
import type { Shopper } from "@/lib/checkout/cart/shopper";
import type { Locale } from "@/lib/platform/i18n/locale";

/** What a private page knows about its request. */
export interface ShopperPage {
  locale: Locale;
  shopper: Shopper;
  takesCards: boolean;
  /** Why a form post came back to this page, if one did. */
  notice: Reason | undefined;
  draft: Draft;
}
