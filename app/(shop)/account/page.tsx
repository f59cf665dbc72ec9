import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { currentShop } from "@/components/frame/current-shop";
import { AccountView } from "@/components/selling/account-view";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { entryUrl } from "@/lib/accounts/next-page";
import { ownerOf } from "@/lib/checkout/cart/shopper";
import { readZones } from "@/lib/checkout/delivery/zones";
import { prefillDelivery } from "@/lib/checkout/orders/address";
import { countOrdersByEmail, hasGuestOrder } from "@/lib/checkout/orders/guest";
import { listOrders } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { beforeParam, queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";
import { ACCOUNT } from "@/lib/platform/i18n/account";

export const generateMetadata = (): Metadata => privateMetadata(ACCOUNT[requestContext().locale].account);

export default async function AccountPage(): Promise<ReactNode> {
  const { sql } = services();
  const page = await shopperPage("account");
  const { locale, shopper, draft } = page;
  if (!shopper.session) redirect(entryUrl("signIn", locale, "account"));
  return (
    <PrivatePage>
      <AccountView
        {...page}
        draft={await prefillDelivery(sql, shopper.session, draft)}
        zones={await readZones(sql)}
        user={shopper.session.user}
        claimable={await countOrdersByEmail(sql, shopper.session.user)}
        history={await listOrders(sql, [ownerOf(shopper)], beforeParam())}
        hasGuestOrders={await hasGuestOrder(sql, shopper)}
        timeZone={currentShop().timeZone}
        justSaved={Boolean(queryParam("saved"))}
      />
    </PrivatePage>
  );
}
