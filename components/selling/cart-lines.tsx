import type { ReactNode } from "react";
import { productLanguage } from "@/components/frame/themed";
import { MAX_QUANTITY } from "@/lib/checkout/cart/limits";
import { type Cart, type CartLine, isShort, lineName } from "@/lib/checkout/cart/read";
import { quantityField } from "@/lib/checkout/cart/shown-lines";
import { CART } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { DraftButton } from "./draft-link";
import { PriceMoved } from "./receipt";

/** The lines of a `DraftForm`. Each of their buttons sends every quantity, and any delivery details too. */
export function CartLines({ locale, cart }: { locale: Locale; cart: Cart }): ReactNode {
  return (
    <ul className="plain panel cart-lines">
      {cart.lines.map((line) => (
        <Line key={line.productId} locale={locale} line={line} />
      ))}
      {cart.withdrawn.map((line) => (
        <li key={line.productId} className="row spread">
          <div>
            <p lang={productLanguage()}>
              <s>{lineName(line)}</s>
            </p>
            <p className="muted small">{CART[locale].withdrawn}</p>
          </div>
          <Remove locale={locale} line={line} />
        </li>
      ))}
    </ul>
  );
}

function Line({ locale, line }: { locale: Locale; line: CartLine }): ReactNode {
  const t = CART[locale];
  const { productId, name, nameEn, options, picture, quantity, price, stock } = line;
  return (
    <li className="cart-line">
      <img className="thumb" src={picture} width={88} height={88} alt="" />
      <div className="cart-line-about">
        <a href={pathTo("product", locale, productId)} lang={productLanguage()}>
          {name}
        </a>
        {locale === "en" && nameEn && <p className="muted small">{nameEn}</p>}
        {options && <p className="small">{options}</p>}
        <p className="row small">
          <span className="muted">{t.each(formatMoney(price, locale))}</span>
          <PriceMoved locale={locale} line={line} />
          {isShort(line) && <span className="badge bad">{stock ? t.onlyLeft(stock) : t.soldOut}</span>}
        </p>
      </div>
      <div className="row cart-line-actions">
        {/* Without autoComplete, Back would put an old quantity beside the new amount. */}
        <input
          type="number"
          name={quantityField(productId)}
          autoComplete="off"
          defaultValue={quantity}
          min={0}
          max={MAX_QUANTITY}
          required
          aria-label={`${t.quantity}: ${lineName(line, locale)}`}
        />
        <DraftButton className="button small" aria-label={`${t.update}: ${lineName(line, locale)}`}>
          {t.update}
        </DraftButton>
        <Remove locale={locale} line={line} />
        <b className="number">{formatMoney(price * quantity, locale)}</b>
      </div>
    </li>
  );
}

function Remove({ locale, line }: { locale: Locale; line: Cart["withdrawn"][number] }): ReactNode {
  const { remove } = CART[locale];
  return (
    <DraftButton
      className="button quiet small"
      name="remove"
      value={line.productId}
      aria-label={`${remove}: ${lineName(line, locale)}`}
    >
      {remove}
    </DraftButton>
  );
}
