import type { Metadata } from "next";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { ClaimOrder } from "@/components/selling/guest-orders";
import { OrderView } from "@/components/selling/order-view";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { ownersOf } from "@/lib/checkout/cart/shopper";
import { hasGuestOrder } from "@/lib/checkout/orders/guest";
import { readOrder } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";
import { CART, ORDERS } from "@/lib/platform/i18n/cart";

export const generateMetadata = (): Metadata =>
  privateMetadata(ORDERS[requestContext().locale].order(requestContext().param));

export default async function OrderPage(): Promise<ReactNode> {
  const { locale, shopper } = await shopperPage();
  const id = parseId(requestContext().param, "order id");
  const order = await readOrder(services().sql, ownersOf(shopper), id).catch((error) => {
    // The offer is the same whether or not the order exists, so it tells a stranger nothing.
    if (error instanceof Problem && !shopper.session) error.fields.signInFor = `order-${id}`;
    throw error;
  });
  const isGuestOrder = await hasGuestOrder(services().sql, shopper, id);
  return (
    <PrivatePage>
      {queryParam("placed") && order.status === "placed" && (
        <p className="notice good" role="status">
          <b>{ORDERS[locale].thanks}</b> {CART[locale].payment}
        </p>
      )}
      {queryParam("claimed") && !isGuestOrder && (
        <p className="notice good" role="status">
          {ORDERS[locale].claimed}
        </p>
      )}
      <OrderView locale={locale} order={order} timeZone={services().settings.SHOP_TIME_ZONE} />
      {isGuestOrder && <ClaimOrder locale={locale} id={id} email={shopper.session?.user.email} />}
    </PrivatePage>
  );
}
