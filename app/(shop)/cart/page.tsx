import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { CartView } from "@/components/selling/cart-view";
import { EmptyCart } from "@/components/selling/empty-cart";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { isMiscounted } from "@/lib/cart/count";
import { readCart } from "@/lib/cart/read";
import { ownerOf } from "@/lib/cart/shopper";
import { shopperPage } from "@/lib/cart/shopper-page";
import { visit } from "@/lib/http/visit";
import { CART } from "@/lib/i18n/cart";
import { listOrders } from "@/lib/orders/read";
import { shop } from "@/lib/shop";

export const generateMetadata = (): Metadata => privateMetadata(CART[visit().locale].cart);

export default async function CartPage(): Promise<ReactNode> {
  const { sql, settings } = shop();
  const page = await shopperPage();
  const owner = ownerOf(page.shopper);
  const cart = await readCart(sql, owner);
  return (
    <PrivatePage miscounted={isMiscounted(await headers(), cart)}>
      {cart.lines.length > 0 ? (
        <CartView {...page} cart={cart} />
      ) : (
        <EmptyCart
          {...page}
          cart={cart}
          lastOrder={(await listOrders(sql, [owner])).orders[0]}
          timeZone={settings.SHOP_TIME_ZONE}
        />
      )}
    </PrivatePage>
  );
}
