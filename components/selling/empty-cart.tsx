import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import { themed } from "@/components/frame/themed";
import { Outcome } from "@/components/outcome";
import { entryUrl } from "@/lib/accounts/next-page";
import type { Cart } from "@/lib/checkout/cart/read";
import { isMendable } from "@/lib/checkout/cart/refusal";
import { CODES, explainCode } from "@/lib/checkout/discounts/messages";
import type { Order } from "@/lib/checkout/orders/read";
import { ACCOUNT } from "@/lib/platform/i18n/account";
import { CART, ORDERS } from "@/lib/platform/i18n/cart";
import { pathTo } from "@/lib/routes";
import { CartLines } from "./cart-lines";
import { DraftForm } from "./draft-form";
import { DRAFT_ACTION } from "./draft-link";
import { Notice } from "./form";
import { OrderList } from "./order-list";
import type { ShopperPage } from "./shopper-page";

interface Props extends ShopperPage {
  cart: Cart;
  lastOrder: Order | undefined;
}

/** A cart can be empty because its session has ended, or because it became an order whose answer never arrived. */
export function EmptyCart({ locale, notice, shopper, cart, lastOrder }: Props): ReactNode {
  const t = themed(CART, locale);
  const signIn = entryUrl("signIn", locale, "cart");
  if (shopper.sessionEnded) {
    return (
      <EmptyState title={t.signedOut} level={1}>
        <p>{t.signedOutText}</p>
        <a className="button primary" href={signIn}>
          {ACCOUNT[locale].signIn}
        </a>
      </EmptyState>
    );
  }
  return (
    <>
      <Notice locale={locale} reason={notice} />
      {cart.code && isMendable(cart.code.problem) && (
        <Outcome tone="good">
          {CODES[locale].kept(cart.code.text)} {cart.code.problem === "codeMinimum" && explainCode(cart.code, locale)}
        </Outcome>
      )}
      {lastOrder && (
        <section className="panel stack">
          <div className="row spread">
            <h2>{ORDERS[locale].last}</h2>
            <a href={pathTo(shopper.session ? "account" : "guestOrders", locale)}>{ORDERS[locale].all}</a>
          </div>
          <OrderList locale={locale} history={{ orders: [lastOrder], next: null }} />
        </section>
      )}
      <EmptyState title={t.empty} level={1}>
        <p>{t.emptyText}</p>
        <a className="button primary" href={pathTo("home", locale)}>
          {t.browse}
        </a>
        {!shopper.session && <a href={signIn}>{t.signInForCart}</a>}
      </EmptyState>
      {cart.withdrawn.length > 0 && (
        <DraftForm action={DRAFT_ACTION} draft="checkout" locale={locale}>
          <CartLines locale={locale} cart={cart} />
        </DraftForm>
      )}
    </>
  );
}
