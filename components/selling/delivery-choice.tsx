"use client";

import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { DELIVERY, formatCharge } from "@/lib/checkout/delivery/parts";
import { type Choice, type Goods, resolveChoice, type Zone } from "@/lib/checkout/delivery/quote";
import { CART } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";
import { DRAFT_FORM } from "./draft-link";
import { Totals } from "./totals";

interface Props {
  locale: Locale;
  zones: Zone[];
  goods: Goods;
  initial: Choice;
  children: ReactNode;
}

type Chosen = ReturnType<typeof resolveChoice> & Pick<Props, "locale" | "zones">;

const ChosenContext = createContext<Chosen | null>(null);
const useChosen = (): Chosen => use(ChosenContext) as Chosen;

/** Keeps the parts below in step with the form's country and method. Without scripts, a post of the draft does that. */
export function DeliveryChoice({ locale, zones, goods, initial, children }: Props): ReactNode {
  const [choice, setChoice] = useState(initial);
  useEffect(() => {
    const form = document.getElementById(DRAFT_FORM) as HTMLFormElement;
    function read(): void {
      const values = new FormData(form);
      setChoice({ country: String(values.get("country") ?? ""), shippingMethod: String(values.get("shippingMethod")) });
    }
    // The shopper, or the browser's autofill, may have chosen before this script ran.
    read();
    form.addEventListener("change", read);
    return () => form.removeEventListener("change", read);
  }, []);
  return <ChosenContext value={{ locale, zones, ...resolveChoice(zones, goods, choice) }}>{children}</ChosenContext>;
}

interface IfZoneProps {
  needs: "needsEmail" | "needsPostcode";
  otherwise?: ReactNode;
  children: ReactNode;
}

export function IfZone({ needs, otherwise, children }: IfZoneProps): ReactNode {
  return useChosen().zone?.[needs] ? children : otherwise;
}

export function DeliveryMethods({ legend, error }: { legend: string; error?: string }): ReactNode {
  const { locale, zones, zone, quotes, quote } = useChosen();
  if (!zone) return null;
  return (
    <fieldset key={zones.indexOf(zone)} className="delivery-methods">
      <legend>{legend}</legend>
      {quotes.map(({ shippingMethod, shipping }, at) => {
        const freeFrom = shipping > 0 && zone.methods[at]?.freeFrom;
        return (
          <label key={shippingMethod} className="check">
            <input
              type="radio"
              name="shippingMethod"
              value={shippingMethod}
              defaultChecked={shippingMethod === quote.shippingMethod}
            />
            <span>
              {shippingMethod}
              {freeFrom && (
                <small className="muted" suppressHydrationWarning>
                  {DELIVERY[locale].freeFrom(formatMoney(freeFrom, locale))}
                </small>
              )}
            </span>
            <span className="number" suppressHydrationWarning>
              {formatCharge(shipping, locale)}
            </span>
          </label>
        );
      })}
      {error && <small className="error">{error}</small>}
    </fieldset>
  );
}

/** The total that is sent is the one on the button. */
export function PlaceOrder(): ReactNode {
  const { locale, zones, zone, quote } = useChosen();
  const { placeOrder } = CART[locale];
  const isKnown = zone || zones.length === 0;
  return (
    <>
      <input type="hidden" name="expectedTotal" value={quote.total} />
      <div aria-live="polite" hidden={zones.length === 0}>
        {zone && <Totals locale={locale} quote={quote} />}
        {!isKnown && <p className="muted">{DELIVERY[locale].countryFirst}</p>}
      </div>
      <button className="button primary" type="submit" formAction="/api/checkout" suppressHydrationWarning>
        {isKnown ? `${placeOrder} · ${formatMoney(quote.total, locale)}` : placeOrder}
      </button>
    </>
  );
}
