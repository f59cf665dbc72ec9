import type { ReactNode } from "react";
import type { OrderLine } from "@/lib/checkout/orders/read";
import { CART } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";

export function Total({ locale, total }: { locale: Locale; total: number }): ReactNode {
  return (
    <p className="row spread receipt-total">
      {CART[locale].total}
      <b className="number">{formatMoney(total, locale)}</b>
    </p>
  );
}

type Line = Omit<OrderLine, "options"> & { seenPrice?: number };

export function PriceMoved({ locale, line: { price, seenPrice = price } }: { locale: Locale; line: Line }): ReactNode {
  return (
    price !== seenPrice && <span className="badge warn">{CART[locale].repriced(formatMoney(seenPrice, locale))}</span>
  );
}

/** The lines of an order, or of a cart that is about to become one. */
export function Receipt({ locale, lines, total }: { locale: Locale; lines: Line[]; total: number }): ReactNode {
  return (
    <>
      <ul className="plain receipt">
        {lines.map((line) => (
          <li key={line.productId}>
            <div>
              <p lang="vi">{line.name}</p>
              <p className="muted small">{`${line.quantity} × ${formatMoney(line.price, locale)} · ${line.sku}`}</p>
              <PriceMoved locale={locale} line={line} />
            </div>
            <span className="number">{formatMoney(line.price * line.quantity, locale)}</span>
          </li>
        ))}
      </ul>
      <Total locale={locale} total={total} />
    </>
  );
}
