import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { Outcome } from "@/components/outcome";
import { AddressCheck } from "@/components/selling/address-check";
import { DeliveryFields } from "@/components/selling/delivery-fields";
import { DraftForm } from "@/components/selling/draft-form";
import { Notice, PostForm } from "@/components/selling/form";
import { GuestOrdersLink } from "@/components/selling/guest-orders";
import { OrderList } from "@/components/selling/order-list";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { entryUrl } from "@/lib/accounts/next-page";
import { ownerOf } from "@/lib/checkout/cart/shopper";
import { readZones } from "@/lib/checkout/delivery/zones";
import { prefillDelivery } from "@/lib/checkout/orders/address";
import { countOrdersByEmail, hasGuestOrder } from "@/lib/checkout/orders/guest";
import { listOrders } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { beforeParam, queryParam } from "@/lib/platform/http/query";
import { ACCOUNT } from "@/lib/platform/i18n/account";

export const generateMetadata = privateMetadata((locale) => ACCOUNT[locale].account);

export default async function AccountPage(): Promise<ReactNode> {
  const { sql } = services();
  const { locale, shopper, notice, draft } = await shopperPage("account");
  if (!shopper.session) redirect(entryUrl("signIn", locale, "account"));
  const { user } = shopper.session;
  const address = await prefillDelivery(sql, shopper.session, draft);
  const zones = await readZones(sql);
  const claimable = await countOrdersByEmail(sql, user);
  const history = await listOrders(sql, [ownerOf(shopper)], beforeParam());
  const hasGuestOrders = await hasGuestOrder(sql, shopper);
  const t = ACCOUNT[locale];
  return (
    <PrivatePage>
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
      {queryParam("saved") && <Outcome tone="good">{t.saved}</Outcome>}
      <div className="with-side">
        <section className="panel stack">
          <h2>{t.orders}</h2>
          {history.orders.length === 0 ? (
            <p className="muted">{t.noOrders}</p>
          ) : (
            <OrderList locale={locale} history={history} />
          )}
          {hasGuestOrders && <GuestOrdersLink locale={locale} />}
          <AddressCheck locale={locale} user={user} claimable={claimable} />
        </section>
        <DraftForm className="panel stack" draft="account" action="/api/account/address" locale={locale}>
          <h2>{t.address}</h2>
          <p className="muted small">{t.addressText}</p>
          <DeliveryFields locale={locale} draft={address} zones={zones} />
          <button className="button primary" type="submit">
            {t.save}
          </button>
        </DraftForm>
      </div>
    </PrivatePage>
  );
}
