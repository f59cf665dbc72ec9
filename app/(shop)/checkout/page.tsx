import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { CheckoutView } from "@/components/selling/checkout-view";
import { WaitingOrder } from "@/components/selling/payment";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { entryUrl } from "@/lib/accounts/next-page";
import { isShort, readCart } from "@/lib/checkout/cart/read";
import { ownerOf, ownersOf } from "@/lib/checkout/cart/shopper";
import { readZones } from "@/lib/checkout/delivery/zones";
import { prefillDelivery } from "@/lib/checkout/orders/address";
import { listWaitingPayments } from "@/lib/checkout/payments/read";
import { services } from "@/lib/origin/services";
import { requestContext } from "@/lib/platform/http/request-context";
import { CART } from "@/lib/platform/i18n/cart";
import { pathTo } from "@/lib/routes";

export const generateMetadata = (): Metadata => privateMetadata(CART[requestContext().locale].checkout);

export default async function CheckoutPage(): Promise<ReactNode> {
  const page = await shopperPage();
  const { sql } = services();
  const [cart, zones, payments] = await Promise.all([
    readCart(sql, ownerOf(page.shopper)),
    readZones(sql),
    listWaitingPayments(sql, ownersOf(page.shopper)),
  ]);
  if (cart.lines.length === 0 && page.shopper.sessionEnded)
    redirect(entryUrl("signIn", page.locale, "checkout", "signedOut"));
  // The browser's Back from the payment page comes here, after the cart has become an order.
  const waiting = cart.lines.length === 0 && payments[0]?.orderId;
  if (waiting) redirect(pathTo("order", page.locale, waiting));
  if (cart.lines.length === 0 || cart.lines.some(isShort)) redirect(pathTo("cart", page.locale));
  const draft = await prefillDelivery(sql, page.shopper.session, page.draft);
  return (
    <PrivatePage>
      <WaitingOrder locale={page.locale} payments={payments} />
      <CheckoutView {...page} draft={draft} cart={cart} zones={zones} />
    </PrivatePage>
  );
}
