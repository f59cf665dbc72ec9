import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { GuestOrdersView, SignOutQuestion } from "@/components/selling/guest-orders";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { guestOwners } from "@/lib/checkout/orders/guest";
import { listOrders } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { beforeParam, queryParam } from "@/lib/platform/http/query";
import { ORDERS } from "@/lib/platform/i18n/cart";

export const generateMetadata = privateMetadata((locale) => ORDERS[locale].guestOrders);

export default async function GuestOrdersPage(): Promise<ReactNode> {
  const { sql } = services();
  const { locale, shopper } = await shopperPage();
  const history = await listOrders(sql, guestOwners(shopper), beforeParam());
  const list = { locale, history };
  const sessions = shopper.session && history.orders.length > 0 && queryParam("signOut");
  return (
    <PrivatePage>
      {sessions ? <SignOutQuestion {...list} sessions={sessions} /> : <GuestOrdersView {...list} />}
    </PrivatePage>
  );
}
