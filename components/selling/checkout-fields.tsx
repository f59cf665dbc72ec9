import { randomUUID } from "node:crypto";
import type { ReactNode } from "react";
import type { Cart } from "@/lib/checkout/cart/read";
import { CART } from "@/lib/platform/i18n/cart";
import { formatMoney } from "@/lib/pricing/money";
import { DeliveryFields, HiddenFields } from "./form";
import { PaymentChoice } from "./payment";
import type { ShopperPage } from "./shopper-page";

/** The fields of a form that places an order. They include the total on the button, and a key for a second press. */
export function CheckoutFields({ cart, locale, draft, shopper, takesCards }: ShopperPage & { cart: Cart }): ReactNode {
  const t = CART[locale];
  return (
    <>
      <HiddenFields values={{ expectedTotal: cart.total, idempotencyKey: randomUUID(), next: "checkout" }} />
      <h2>{t.delivery}</h2>
      <DeliveryFields locale={locale} draft={draft} />
      {shopper.session && (
        <>
          {/* An unticked box sends nothing, and of two fields with one name the last counts. */}
          <HiddenFields values={{ userId: shopper.session.user.id, saveAddress: "false" }} />
          <label className="check">
            <input
              type="checkbox"
              name="saveAddress"
              value="true"
              defaultChecked={draft.values.saveAddress === "true"}
            />
            {t.saveAddress}
          </label>
        </>
      )}
      {takesCards ? <PaymentChoice locale={locale} draft={draft} /> : <p className="muted small">{t.payment}</p>}
      <button className="button primary" type="submit">
        {`${t.placeOrder} · ${formatMoney(cart.total, locale)}`}
      </button>
    </>
  );
}
