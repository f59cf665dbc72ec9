import type { ReactNode } from "react";
import type { Cart } from "@/lib/checkout/cart/read";
import { DELIVERY } from "@/lib/checkout/delivery/parts";
import { goodsQuote } from "@/lib/checkout/delivery/quote";
import { CODES, explainCode } from "@/lib/checkout/discounts/messages";
import { queryParam } from "@/lib/platform/http/query";
import type { Locale } from "@/lib/platform/i18n/locale";
import type { CheckoutPage } from "./checkout-fields";
import { DraftButton } from "./draft-link";
import { Totals } from "./totals";

type Props = { locale: Locale; cart: Cart };

/** What the goods come to after any discount. It is the total in a shop without zones. */
export function CartTotals({ locale, cart, zones }: CheckoutPage): ReactNode {
  const label = cart.saving.discountCode ? CODES[locale].after : DELIVERY[locale].subtotal;
  const quote = goodsQuote(cart.subtotal, cart.saving);
  return <Totals locale={locale} quote={quote} label={zones.length > 0 ? label : undefined} />;
}

export function CodeStatus({ locale, cart: { code } }: Props): ReactNode {
  return (
    code && (
      <div className={`notice small row spread ${code.problem ? "warn" : "good"}`}>
        <div>
          <b>{code.text}</b>
          <p>{explainCode(code, locale)}</p>
        </div>
        <DraftButton className="button small" name="removeCode" value="true">
          {CODES[locale].remove}
        </DraftButton>
      </div>
    )
  );
}

/** Part of the cart's form, so Enter and every button of it apply a code. A refused one comes back in the address. */
export function CodeField({ locale, cart }: Props): ReactNode {
  const t = CODES[locale];
  return (
    <div id="discount" className="stack">
      <CodeStatus locale={locale} cart={cart} />
      {!cart.saving.discountCode && (
        <div className="field">
          <label htmlFor="code">{t.label}</label>
          <div className="discount-code">
            <input
              id="code"
              name="code"
              defaultValue={queryParam("code")}
              autoComplete="off"
              autoCapitalize="characters"
              spellCheck={false}
            />
            <DraftButton className="button">{t.apply}</DraftButton>
          </div>
        </div>
      )}
    </div>
  );
}
