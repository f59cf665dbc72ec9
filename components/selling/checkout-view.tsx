import type { ReactNode } from "react";
import { entryUrl } from "@/lib/accounts/next-page";
import type { Cart } from "@/lib/checkout/cart/read";
import { encodeLines } from "@/lib/checkout/cart/shown-lines";
import { CART } from "@/lib/platform/i18n/cart";
import { pathTo } from "@/lib/routes";
import { CheckoutFields } from "./checkout-fields";
import { DraftForm } from "./draft-form";
import { DraftLink } from "./draft-link";
import { Notice } from "./form";
import { Receipt } from "./receipt";
import type { ShopperPage } from "./shopper-page";

export function CheckoutView(props: ShopperPage & { cart: Cart }): ReactNode {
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
          <Receipt locale={locale} lines={cart.lines} total={cart.total} />
        </section>
        <DraftForm className="panel stack" action="/api/checkout" draft="checkout" locale={locale} send={send}>
          <CheckoutFields {...props} />
          {!shopper.session && (
            <DraftLink className="small" href={entryUrl("signIn", locale, "checkout")}>
              {t.signIn}
            </DraftLink>
          )}
        </DraftForm>
      </div>
    </>
  );
}
