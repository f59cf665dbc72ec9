import { headers } from "next/headers";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { CartView } from "@/components/selling/cart-view";
import { EmptyCart } from "@/components/selling/empty-cart";
import { WaitingOrder } from "@/components/selling/payment";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { isMiscounted } from "@/lib/checkout/cart/count";
import { readCart } from "@/lib/checkout/cart/read";
import { ownerOf, ownersOf } from "@/lib/checkout/cart/shopper";
import { readZones } from "@/lib/checkout/delivery/zones";
import { listOrders } from "@/lib/checkout/orders/read";
import { listWaitingPayments } from "@/lib/checkout/payments/read";
import { services } from "@/lib/origin/services";
import { CART } from "@/lib/platform/i18n/cart";

export const generateMetadata = privateMetadata((locale) => CART[locale].cart);

export default async function CartPage(): Promise<ReactNode> {
  const { sql } = services();
  const page = await shopperPage();
  const owner = ownerOf(page.shopper);
  const [cart, zones, payments] = await Promise.all([
    readCart(sql, owner),
    readZones(sql),
    listWaitingPayments(sql, ownersOf(page.shopper)),
  ]);
  return (
    <PrivatePage miscounted={isMiscounted(await headers(), cart)}>
      <WaitingOrder locale={page.locale} payments={payments} />
      {cart.lines.length > 0 ? (
        <CartView {...page} cart={cart} zones={zones} />
      ) : (
        <EmptyCart {...page} cart={cart} lastOrder={(await listOrders(sql, [owner])).orders[0]} />
      )}
    </PrivatePage>
  );
}
