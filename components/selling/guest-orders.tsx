import type { ReactNode } from "react";
import { entryUrl } from "@/lib/accounts/next-page";
import { ORDERS } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";
import { PostForm } from "./form";
import { OrderList, type OrderListProps } from "./order-list";

export function GuestOrdersLink({ locale }: { locale: Locale }): ReactNode {
  return (
    <a className="small" href={pathTo("guestOrders", locale)}>
      {ORDERS[locale].seeGuestOrders}
    </a>
  );
}

export function GuestOrdersView(props: OrderListProps): ReactNode {
  const { locale, history } = props;
  const t = ORDERS[locale];
  return (
    <>
      <h1>{t.guestOrders}</h1>
      {history.orders.length === 0 ? (
        <p>
          {t.noGuestOrders} <a href={pathTo("account", locale)}>{t.seeAccountOrders}</a>
        </p>
      ) : (
        <section className="panel stack">
          <p className="muted">{t.guestOrdersText}</p>
          <OrderList {...props} />
          <details>
            <summary>{t.sharedBrowser}</summary>
            <PostForm className="row spread" action="/api/orders/forget" locale={locale}>
              <p className="small">{t.forgetText}</p>
              <button className="button danger small" type="submit">
                {t.forget}
              </button>
            </PostForm>
          </details>
        </section>
      )}
    </>
  );
}

/** What signing out asks in a browser that holds guest orders. `sessions` says which ones the shopper chose to end. */
export function SignOutQuestion({ sessions, ...list }: OrderListProps & { sessions: string }): ReactNode {
  const t = ORDERS[list.locale];
  return (
    <PostForm className="narrow panel stack" action="/api/account/sign-out" locale={list.locale} send={{ sessions }}>
      <h1>{t.beforeSignOut}</h1>
      <p>{t.guestOrdersLeft}</p>
      <OrderList {...list} />
      <button className="button primary" type="submit" name="guestOrders" value="claim">
        {t.claimAll}
      </button>
      <button className="button" type="submit" name="guestOrders" value="forget">
        {t.forgetAll}
      </button>
      <p className="muted small">{t.forgetText}</p>
      <button className="button quiet" type="submit" name="guestOrders" value="keep">
        {t.leaveAll}
      </button>
    </PostForm>
  );
}

/** The step that moves a guest's order into an account. `email` is that of whoever is signed in. */
export function ClaimOrder({ locale, id, email }: { locale: Locale; id: number; email?: string }): ReactNode {
  const t = ORDERS[locale];
  const next = `order-${id}` as const;
  return (
    <PostForm className="panel stack" action={`/api/orders/${id}/claim`} locale={locale} send={{ next }}>
      <p>
        {t.guestOrder} {email && t.claimText(email)}
      </p>
      <div className="row">
        {email ? (
          <button className="button primary" type="submit">
            {t.claim}
          </button>
        ) : (
          <a className="button" href={entryUrl("signIn", locale, next)}>
            {t.signInToClaim}
          </a>
        )}
        <GuestOrdersLink locale={locale} />
      </div>
    </PostForm>
  );
}
