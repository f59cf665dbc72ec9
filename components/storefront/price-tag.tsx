import type { ReactNode } from "react";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PRODUCT } from "@/lib/platform/i18n/storefront";

/** An empty box that `browser/paint-prices.ts` fills. To React it holds text, so hydration leaves its children alone. */
export function PriceTag({ id, detailed }: { id: number | `g${number}`; detailed?: true }): ReactNode {
  return (
    <p className={detailed ? "price detailed" : "price"} data-price={id} suppressHydrationWarning>
      {""}
    </p>
  );
}

export function PriceFailure({ locale }: { locale: Locale }): ReactNode {
  const t = PRODUCT[locale];
  return (
    <div id="price-failure" className="notice bad row" role="alert" hidden suppressHydrationWarning>
      {t.pricesFailed}
      <button className="button small" type="button">
        {t.retry}
      </button>
    </div>
  );
}
