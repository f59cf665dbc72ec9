import type { ReactNode } from "react";
import { namedCountries } from "@/lib/checkout/delivery/countries";
import { initialChoice, servedCountries } from "@/lib/checkout/delivery/destination";
import { DELIVERY } from "@/lib/checkout/delivery/parts";
import type { Goods, Zone } from "@/lib/checkout/delivery/quote";
import { DeliveryChoice, IfZone } from "./delivery-choice";
import { Field, type FormState } from "./form";

interface Props extends FormState {
  zones: Zone[];
  goods?: Goods;
  /** What else in the form depends on the country. */
  children?: ReactNode;
}

/** Where an order goes, in a `DraftForm`. A shop without zones asks for no country and no postcode. */
export function DeliveryFields({ locale, draft, zones, goods = { subtotal: 0 }, children }: Props): ReactNode {
  const state = { locale, draft };
  const initial = initialChoice(zones, draft);
  const email = { ...state, name: "email", autoComplete: "email", type: "email" } as const;
  return (
    <DeliveryChoice locale={locale} zones={zones} goods={goods} initial={initial}>
      <Field {...state} name="name" autoComplete="name" />
      <Field {...state} name="phone" autoComplete="tel" type="tel" />
      <IfZone needs="needsEmail" otherwise={<Field {...email} required={false} />}>
        <Field {...email} />
      </IfZone>
      {zones.length > 0 && (
        <Field locale={locale} draft={{ ...draft, values: initial }} name="country" autoComplete="country">
          {!initial.country && <option value="">{DELIVERY[locale].chooseCountry}</option>}
          {namedCountries(servedCountries(zones), locale).map(({ code, name }) => (
            <option key={code} value={code}>
              {name}
            </option>
          ))}
        </Field>
      )}
      <Field {...state} name="address" autoComplete="street-address" />
      <IfZone needs="needsPostcode">
        <Field {...state} name="postcode" autoComplete="postal-code" />
      </IfZone>
      {children}
    </DeliveryChoice>
  );
}
