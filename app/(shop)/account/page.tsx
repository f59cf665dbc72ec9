import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { AccountView } from "@/components/selling/account-view";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { prefillDelivery } from "@/lib/accounts/address";
import { entryUrl } from "@/lib/accounts/next-page";
import { ownerOf } from "@/lib/cart/shopper";
import { shopperPage } from "@/lib/cart/shopper-page";
import { beforeParam, queryParam } from "@/lib/http/query";
import { visit } from "@/lib/http/visit";
import { ACCOUNT } from "@/lib/i18n/account";
import { hasGuestOrder } from "@/lib/orders/guest";
import { listOrders } from "@/lib/orders/read";
import { shop } from "@/lib/shop";

export const generateMetadata = (): Metadata => privateMetadata(ACCOUNT[visit().locale].account);

export default async function AccountPage(): Promise<ReactNode> {
  const { sql, settings } = shop();
  const page = await shopperPage("account");
  const { locale, shopper, draft } = page;
  if (!shopper.session) redirect(entryUrl("signIn", locale, "account"));
  return (
    <PrivatePage>
      <AccountView
        {...page}
        draft={await prefillDelivery(sql, shopper.session, draft)}
        email={shopper.session.user.email}
        history={await listOrders(sql, [ownerOf(shopper)], beforeParam())}
        hasGuestOrders={await hasGuestOrder(sql, shopper)}
        timeZone={settings.SHOP_TIME_ZONE}
        justSaved={Boolean(queryParam("saved"))}
      />
    </PrivatePage>
  );
}
