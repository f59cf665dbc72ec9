import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { Outcome } from "@/components/outcome";
import { ClaimOrder } from "@/components/selling/guest-orders";
import { OrderView } from "@/components/selling/order-view";
import { UnpaidOrder } from "@/components/selling/payment";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { ownersOf } from "@/lib/checkout/cart/shopper";
import { hasGuestOrder } from "@/lib/checkout/orders/guest";
import { readHistory } from "@/lib/checkout/orders/history";
import { openOrder } from "@/lib/checkout/orders/link";
import { readCardPayment } from "@/lib/checkout/payments/read";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";
import { CART, ORDERS } from "@/lib/platform/i18n/cart";
import { pathTo } from "@/lib/routes";

export const generateMetadata = privateMetadata((locale) => ORDERS[locale].order(requestContext().param));

export default async function OrderPage(): Promise<ReactNode> {
  const { sql, accounts } = services();
  const page = await shopperPage();
  const { locale, shopper } = page;
  const id = parseId(requestContext().param, "order id");
  const viewer = { owners: ownersOf(shopper), key: queryParam("key") };
  const { order, isOwner } = await openOrder(sql, accounts.linkSecret, viewer, id).catch((error) => {
    // The offer is the same whether or not the order exists, so it tells a stranger nothing.
    if (error instanceof Problem && !shopper.session) error.fields.signInFor = `order-${id}`;
    throw error;
  });
  const [history, payment, isGuestOrder] = await Promise.all([
    readHistory(sql, order),
    isOwner ? readCardPayment(sql, id) : undefined,
    hasGuestOrder(sql, shopper, id),
  ]);
  const isConfirmed = order.payment === "cash" || order.paidAt;
  return (
    <PrivatePage>
      {queryParam("placed") && order.status === "placed" && isConfirmed && (
        <Outcome tone="good">
          <b>{ORDERS[locale].thanks}</b> {!order.paidAt && CART[locale].payment}
        </Outcome>
      )}
      {queryParam("claimed") && !isGuestOrder && <Outcome tone="good">{ORDERS[locale].claimed}</Outcome>}
      <OrderView
        locale={locale}
        order={order}
        history={history}
        linkTo={(line) => pathTo("product", locale, line.productId)}
      >
        <UnpaidOrder {...page} order={order} payment={payment} />
      </OrderView>
      {isGuestOrder && <ClaimOrder locale={locale} id={id} email={shopper.session?.user.email} />}
    </PrivatePage>
  );
}
