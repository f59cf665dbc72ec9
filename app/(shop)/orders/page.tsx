import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GuestOrdersView } from "@/components/selling/guest-orders";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { shopperPage } from "@/lib/cart/shopper-page";
import { beforeParam } from "@/lib/http/query";
import { visit } from "@/lib/http/visit";
import { ORDERS } from "@/lib/i18n/cart";
import { guestOwners } from "@/lib/orders/guest";
import { listOrders } from "@/lib/orders/read";
import { shop } from "@/lib/shop";

export const generateMetadata = (): Metadata => privateMetadata(ORDERS[visit().locale].guestOrders);

export default async function GuestOrdersPage(): Promise<ReactNode> {
  const { sql, settings } = shop();
  const { locale, shopper } = await shopperPage();
  const history = await listOrders(sql, guestOwners(shopper), beforeParam());
  return (
    <PrivatePage>
      <GuestOrdersView locale={locale} history={history} timeZone={settings.SHOP_TIME_ZONE} />
    </PrivatePage>
  );
}
