import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { CheckoutFields } from "@/components/selling/checkout-fields";
import { CartTotals, CodeStatus } from "@/components/selling/discount";
import { DraftForm } from "@/components/selling/draft-form";
import { DraftLink } from "@/components/selling/draft-link";
import { Notice } from "@/components/selling/form";
import { LivePrices } from "@/components/selling/live-prices";
import { WaitingOrder } from "@/components/selling/payment";
import { PrivatePage, privateMetadata } from "@/components/selling/private-page";
import { ReceiptLines } from "@/components/selling/receipt";
import { entryUrl } from "@/lib/accounts/next-page";
import { isShort, readCart } from "@/lib/checkout/cart/read";
import { ownerOf, ownersOf } from "@/lib/checkout/cart/shopper";
import { encodeLines } from "@/lib/checkout/cart/shown-lines";
import { readZones } from "@/lib/checkout/delivery/zones";
import { prefillDelivery } from "@/lib/checkout/orders/address";
import { listWaitingPayments } from "@/lib/checkout/payments/read";
import { services } from "@/lib/origin/services";
import { CART } from "@/lib/platform/i18n/cart";
import { pathTo } from "@/lib/routes";

export const generateMetadata = privateMetadata((locale) => CART[locale].checkout);

export default async function CheckoutPage(): Promise<ReactNode> {
  const page = await shopperPage();
  const { locale, shopper, notice } = page;
  const { sql } = services();
  const [cart, zones, payments] = await Promise.all([
    readCart(sql, ownerOf(shopper)),
    readZones(sql),
    listWaitingPayments(sql, ownersOf(shopper)),
  ]);
  if (cart.lines.length === 0 && shopper.sessionEnded) redirect(entryUrl("signIn", locale, "checkout", "signedOut"));
  // The browser's Back from the payment page comes here, after the cart has become an order.
  const waiting = cart.lines.length === 0 && payments[0]?.orderId;
  if (waiting) redirect(pathTo("order", locale, waiting));
  if (cart.lines.length === 0 || cart.lines.some(isShort)) redirect(pathTo("cart", locale));
  const props = { ...page, cart, zones, draft: await prefillDelivery(sql, shopper.session, page.draft) };
  const send = { expectedLines: encodeLines(cart.lines) };
  const t = CART[locale];
  return (
    <PrivatePage>
      <WaitingOrder locale={locale} payments={payments} />
      <h1>{t.checkout}</h1>
      <Notice locale={locale} reason={notice} />
      <div className="columns">
        <section className="panel stack">
          <div className="row spread">
            <h2>{t.summary}</h2>
            <DraftLink href={pathTo("cart", locale)}>{t.editCart}</DraftLink>
          </div>
          <ReceiptLines locale={locale} lines={cart.lines} />
          {cart.code?.problem && <CodeStatus locale={locale} cart={cart} />}
          <CartTotals {...props} />
        </section>
        <DraftForm className="panel stack" action="/api/checkout" draft="checkout" locale={locale} send={send}>
          <CheckoutFields {...props} path={pathTo("checkout", locale)} />
          {!shopper.session && (
            <DraftLink className="small" href={entryUrl("signIn", locale, "checkout")}>
              {t.signIn}
            </DraftLink>
          )}
        </DraftForm>
      </div>
      <LivePrices locale={locale} cart={cart} path={pathTo("checkout", locale)} />
    </PrivatePage>
  );
}
