import type { ReactNode } from "react";
import { entryUrl } from "@/lib/accounts/next-page";
import { encodeLines } from "@/lib/checkout/cart/shown-lines";
import { CART } from "@/lib/platform/i18n/cart";
import { pathTo } from "@/lib/routes";
import { CheckoutFields, type CheckoutPage } from "./checkout-fields";
import { CartTotals, CodeStatus } from "./discount";
import { DraftForm } from "./draft-form";
import { DraftLink } from "./draft-link";
import { Notice } from "./form";
import { LivePrices } from "./live-prices";
import { ReceiptLines } from "./receipt";

export function CheckoutView(props: CheckoutPage): ReactNode {
  const { locale, shopper, notice, cart } = props;
  const t = CART[locale];
  const send = { expectedLines: encodeLines(cart.lines) };
  return (
    <>
      <h1>{t.checkout}</h1>
      <Notice locale={locale} reason={notice} />
      <div className="columns">
        <section className="panel stack">
          <div className="row spread">
            <h2>{t.summary}</h2>
            <DraftLink href={pathTo("cart", locale)}>{t.editCart}</DraftLink>
          </div>
          <ReceiptLines locale={locale} lines={cart.lines} />
          {cart.code?.problem && <CodeStatus locale={locale} cart={cart} />}
          <CartTotals {...props} />
        </section>
        <DraftForm className="panel stack" action="/api/checkout" draft="checkout" locale={locale} send={send}>
          <CheckoutFields {...props} path={pathTo("checkout", locale)} />
          {!shopper.session && (
            <DraftLink className="small" href={entryUrl("signIn", locale, "checkout")}>
              {t.signIn}
            </DraftLink>
          )}
        </DraftForm>
      </div>
      <LivePrices locale={locale} cart={cart} path={pathTo("checkout", locale)} />
    </>
  );
}
