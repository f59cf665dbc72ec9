import type { ReactNode } from "react";
import { productLanguage } from "@/components/frame/themed";
import type { OrderLine } from "@/lib/checkout/orders/read";
import { CART } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";

type Line = Pick<OrderLine, "productId" | "sku" | "name" | "nameEn" | "options" | "quantity" | "price"> & {
  seenPrice?: number;
};

export function PriceMoved({ locale, line: { price, seenPrice = price } }: { locale: Locale; line: Line }): ReactNode {
  return (
    price !== seenPrice && <span className="badge warn">{CART[locale].repriced(formatMoney(seenPrice, locale))}</span>
  );
}

interface Props {
  locale: Locale;
  lines: Line[];
  /** Makes each line a link. */
  linkTo?(line: Line): string;
}

/** The lines of an order, or of a cart that is about to become one. */
export function ReceiptLines({ locale, lines, linkTo }: Props): ReactNode {
  return (
    <ul className="plain receipt">
      {lines.map((line) => (
        <li key={line.productId}>
          <div>
            <p lang={productLanguage()}>{linkTo ? <a href={linkTo(line)}>{line.name}</a> : line.name}</p>
            {locale === "en" && line.nameEn && <p className="muted small">{line.nameEn}</p>}
            {line.options && <p className="small">{line.options}</p>}
            <p className="muted small">{`${line.quantity} × ${formatMoney(line.price, locale)} · ${line.sku}`}</p>
            <PriceMoved locale={locale} line={line} />
          </div>
          <span className="number">{formatMoney(line.price * line.quantity, locale)}</span>
        </li>
      ))}
    </ul>
  );
}
