import type { ReactNode } from "react";
import { Icon } from "@/components/icon";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PRODUCT } from "@/lib/platform/i18n/storefront";

/** A plain post to a stable URL: it works without JavaScript, and from a cached page of an earlier build. */
export function BuyForm({ productId, locale }: { productId: number; locale: Locale }): ReactNode {
  const t = PRODUCT[locale];
  return (
    <form className="buy" method="post" action="/api/cart">
      <input type="hidden" name="productId" value={productId} />
      <input type="hidden" name="locale" value={locale} />
      <input type="hidden" name="tapKey" value="" />
      <label className="field">
        <span>{t.quantity}</span>
        <input type="number" name="quantity" defaultValue={1} min={1} max={999} required />
      </label>
      <button id="buy" className="button primary" type="submit" suppressHydrationWarning>
        <Icon name="basket" />
        {t.add}
      </button>
    </form>
  );
}
