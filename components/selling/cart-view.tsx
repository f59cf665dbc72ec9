import type { ReactNode } from "react";
import { entryUrl } from "@/lib/accounts/next-page";
import { isShort } from "@/lib/checkout/cart/read";
import { stopsCheckout } from "@/lib/checkout/cart/refusal";
import { encodeLines } from "@/lib/checkout/cart/shown-lines";
import { initialChoice } from "@/lib/checkout/delivery/destination";
import { DELIVERY } from "@/lib/checkout/delivery/parts";
import { resolveChoice } from "@/lib/checkout/delivery/quote";
import { explainCode } from "@/lib/checkout/discounts/messages";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import { CART } from "@/lib/platform/i18n/cart";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { CartLines } from "./cart-lines";
import { CheckoutFields, type CheckoutPage } from "./checkout-fields";
import { CartTotals, CodeField } from "./discount";
import { DraftForm } from "./draft-form";
import { DRAFT_ACTION, DraftButton, DraftLink } from "./draft-link";
import { Notice } from "./form";
import { LivePrices } from "./live-prices";

/** The whole cart is one form, so no button loses what was typed beside another. Enter updates it, and never orders. */
export function CartView(props: CheckoutPage): ReactNode {
  const { locale, notice, cart, zones, draft, shopper } = props;
  const t = CART[locale];
  // After a checkout that was stopped, its fields are here with what was typed, one press from the new total.
  const stopped = stopsCheckout(notice) || Boolean(draft.values.stopped);
  const cause = notice === "discount" && cart.code?.problem && explainCode(cart.code, locale);
  return (
    <>
      <h1>{t.cart}</h1>
      <Notice locale={locale} reason={notice} more={[cause, totalMoved(props)].filter(Boolean).join(" ")} />
      {shopper.sessionEnded && (
        <p className="notice warn">
          {t.signedOutText} <a href={entryUrl("signIn", locale, "cart")}>{ACCOUNT[locale].signIn}</a>
        </p>
      )}
      <DraftForm
        className="with-side"
        action={DRAFT_ACTION}
        draft="checkout"
        locale={locale}
        send={{ expectedLines: encodeLines(cart.lines), ...(stopped && { stopped: "true" }) }}
      >
        <CartLines locale={locale} cart={cart} />
        <div className="panel stack">
          <CodeField locale={locale} cart={cart} />
          <CartTotals {...props} />
          {zones.length > 0 && !stopped && <p className="muted small">{DELIVERY[locale].later}</p>}
          {cart.lines.some(isShort) && <p className="notice bad small">{t.fixLines}</p>}
          {stopped ? (
            <CheckoutFields {...props} path={pathTo("cart", locale)} />
          ) : (
            <DraftButton className="button primary" name="to" value={pathTo("checkout", locale)}>
              {t.checkout}
            </DraftButton>
          )}
          <DraftLink className="button quiet" href={pathTo("home", locale)}>
            {t.keepShopping}
          </DraftLink>
        </div>
      </DraftForm>
      <LivePrices locale={locale} cart={cart} path={pathTo("cart", locale)} />
    </>
  );
}

function totalMoved({ locale, notice, draft, cart, zones }: CheckoutPage): string | undefined {
  const before = Number(draft.values.expectedTotal);
  const { total } = resolveChoice(zones, cart, initialChoice(zones, draft)).quote;
  if (!["total", "discount", "discountUsed"].includes(notice ?? "") || Number.isNaN(before) || before === total)
    return undefined;
  return CART[locale].totalMoved(formatMoney(before, locale), formatMoney(total, locale));
}
