import type { ReactNode } from "react";
import { totalParts } from "@/lib/checkout/delivery/parts";
import type { Quote } from "@/lib/checkout/delivery/quote";
import { CART } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";

// The checkout form renders these in the browser too, whose Intl may space an amount differently from the server's.

/** A total, under each of its parts. */
export function Totals({ locale, quote, label }: { locale: Locale; quote: Quote; label?: string }): ReactNode {
  return (
    <div className="totals">
      {totalParts(quote, locale).map(([part, amount]) => (
        <p key={part} className="row spread">
          {part}
          <span className="number" suppressHydrationWarning>
            {amount}
          </span>
        </p>
      ))}
      <p className="row spread receipt-total">
        {label ?? CART[locale].total}
        <b className="number" suppressHydrationWarning>
          {formatMoney(quote.total, locale)}
        </b>
      </p>
    </div>
  );
}
