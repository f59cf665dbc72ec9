import { randomUUID } from "node:crypto";
import type { ReactNode } from "react";
import type { Cart } from "@/lib/checkout/cart/read";
import { DELIVERY } from "@/lib/checkout/delivery/parts";
import type { Zone } from "@/lib/checkout/delivery/quote";
import { FIELDS } from "@/lib/checkout/messages";
import { CART } from "@/lib/platform/i18n/cart";
import { DeliveryMethods, PlaceOrder } from "./delivery-choice";
import { DeliveryFields } from "./delivery-fields";
import { DraftButton } from "./draft-link";
import { HiddenFields } from "./form";
import { PaymentChoice } from "./payment";
import type { ShopperPage } from "./shopper-page";

export type CheckoutPage = ShopperPage & { cart: Cart; zones: Zone[] };

/** The fields of a form that places an order. They include the total on the button, and a key for a second press. `path` is its page. */
export function CheckoutFields(props: CheckoutPage & { path: string }): ReactNode {
  const { cart, zones, locale, draft, shopper, takesCards, path } = props;
  const t = CART[locale];
  const method = FIELDS[locale].shippingMethod;
  return (
    <>
      <HiddenFields values={{ idempotencyKey: randomUUID(), next: "checkout" }} />
      <h2>{t.delivery}</h2>
      <DeliveryFields
        locale={locale}
        draft={draft}
        zones={zones}
        goods={{ subtotal: cart.subtotal, saving: cart.saving }}
      >
        <DeliveryMethods
          legend={method.label}
          error={draft.invalid.includes("shippingMethod") ? method.error : undefined}
        />
        {zones.length > 0 && (
          <DraftButton className="button without-scripts" name="to" value={path}>
            {DELIVERY[locale].update}
          </DraftButton>
        )}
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
        <PlaceOrder />
      </DeliveryFields>
    </>
  );
}
