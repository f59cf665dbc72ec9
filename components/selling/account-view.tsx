import type { ReactNode } from "react";
import { Outcome } from "@/components/outcome";
import type { Zone } from "@/lib/checkout/delivery/quote";
import type { OrderPage } from "@/lib/checkout/orders/read";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import { AddressCheck, type AddressCheckProps } from "./address-check";
import { DeliveryFields } from "./delivery-fields";
import { DraftForm } from "./draft-form";
import { Notice, PostForm } from "./form";
import { GuestOrdersLink } from "./guest-orders";
import { OrderList } from "./order-list";
import type { ShopperPage } from "./shopper-page";

interface Props extends ShopperPage, AddressCheckProps {
  zones: Zone[];
  history: OrderPage;
  hasGuestOrders: boolean;
  timeZone: string;
  justSaved: boolean;
}

export function AccountView(props: Props): ReactNode {
  const { locale, notice, draft, user, history, hasGuestOrders, justSaved } = props;
  const t = ACCOUNT[locale];
  return (
    <>
      <div className="row spread">
        <div>
          <h1>{t.account}</h1>
          <p className="muted">{user.email}</p>
        </div>
        <PostForm className="row" action="/api/account/sign-out" locale={locale}>
          <button className="button small" type="submit">
            {t.signOut}
          </button>
          <button className="button quiet small" type="submit" name="sessions" value="all">
            {t.signOutEverywhere}
          </button>
        </PostForm>
      </div>
      <Notice locale={locale} reason={notice} />
      {justSaved && <Outcome tone="good">{t.saved}</Outcome>}
      <div className="with-side">
        <section className="panel stack">
          <h2>{t.orders}</h2>
          {history.orders.length === 0 ? <p className="muted">{t.noOrders}</p> : <OrderList {...props} />}
          {hasGuestOrders && <GuestOrdersLink locale={locale} />}
          <AddressCheck {...props} />
        </section>
        <DraftForm className="panel stack" draft="account" action="/api/account/address" locale={locale}>
          <h2>{t.address}</h2>
          <p className="muted small">{t.addressText}</p>
          <DeliveryFields locale={locale} draft={draft} zones={props.zones} />
          <button className="button primary" type="submit">
            {t.save}
          </button>
        </DraftForm>
      </div>
    </>
  );
}
