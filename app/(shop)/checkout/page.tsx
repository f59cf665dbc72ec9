import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { CheckoutView } from "@/components/selling/checkout-view";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { prefillDelivery } from "@/lib/accounts/address";
import { entryUrl } from "@/lib/accounts/next-page";
import { isShort, readCart } from "@/lib/cart/read";
import { ownerOf } from "@/lib/cart/shopper";
import { shopperPage } from "@/lib/cart/shopper-page";
import { pathTo } from "@/lib/http/routes";
import { visit } from "@/lib/http/visit";
import { CART } from "@/lib/i18n/cart";
import { shop } from "@/lib/shop";

export const generateMetadata = (): Metadata => privateMetadata(CART[visit().locale].checkout);

export default async function CheckoutPage(): Promise<ReactNode> {
  const page = await shopperPage();
  const cart = await readCart(shop().sql, ownerOf(page.shopper));
  if (cart.lines.length === 0 && page.shopper.sessionEnded)
    redirect(entryUrl("signIn", page.locale, "checkout", "signedOut"));
  if (cart.lines.length === 0 || cart.lines.some(isShort)) redirect(pathTo("cart", page.locale));
  const draft = await prefillDelivery(shop().sql, page.shopper.session, page.draft);
  return (
    <PrivatePage>
      <CheckoutView {...page} draft={draft} cart={cart} />
    </PrivatePage>
  );
}
