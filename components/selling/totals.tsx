import type { ReactNode } from "react";
import { totalParts } from "@/lib/checkout/delivery/parts";
import type { Quote } from "@/lib/checkout/delivery/quote";
import { CART } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";

// The checkout form renders these in the browser too, whose Intl may space an amount differently from the server's.

export function Total({ locale, total, label }: { locale: Locale; total: number; label?: string }): ReactNode {
  return (
    <p className="row spread receipt-total">
      {label ?? CART[locale].total}
      <b className="number" suppressHydrationWarning>
        {formatMoney(total, locale)}
      </b>
    </p>
  );
}

/** A total, under each of its parts. */
export function Totals({ locale, quote }: { locale: Locale; quote: Quote }): ReactNode {
  return (
    <div className="totals">
      {totalParts(quote, locale).map(([label, amount]) => (
        <p key={label} className="row spread">
          {label}
          <span className="number" suppressHydrationWarning>
            {amount}
          </span>
        </p>
      ))}
      <Total locale={locale} total={quote.total} />
    </div>
  );
}
