import type { ReactNode } from "react";
import { shopTime } from "@/components/frame/current-shop";
import type { Order } from "@/lib/checkout/orders/read";
import { PAYMENT } from "@/lib/checkout/payments/messages";
import type { CardPayment } from "@/lib/checkout/payments/schema";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { Notice, PostForm } from "./form";
import type { ShopperPage } from "./shopper-page";

export function PaymentChoice({ locale, draft }: Pick<ShopperPage, "locale" | "draft">): ReactNode {
  const t = PAYMENT[locale];
  const chosen = draft.values.payment === "card" ? "card" : "cash";
  return (
    <fieldset>
      <legend>{t.payment}</legend>
      {(["cash", "card"] as const).map((method) => (
        <div key={method}>
          <label className="check">
            <input type="radio" name="payment" value={method} defaultChecked={method === chosen} />
            {t[method]}
          </label>
        </div>
      ))}
    </fieldset>
  );
}

interface UnpaidOrderProps extends Pick<ShopperPage, "locale" | "notice" | "takesCards"> {
  order: Order;
  /** From `readCardPayment`. */
  payment: CardPayment | undefined;
}

/** What a shopper can do about a card order that is not paid. For any other order it shows nothing. */
export function UnpaidOrder({ locale, notice, takesCards, order, payment }: UnpaidOrderProps): ReactNode {
  const t = PAYMENT[locale];
  if (!payment || order.payment !== "card" || order.paidAt)
    return notice === "confirmed" && <Notice locale={locale} reason={notice} />;
  if (order.cancelledAt) return <p className="notice warn">{t.lapsed}</p>;
  if (payment.wantsCash) return <p className="notice info">{t.closing}</p>;
  return (
    <section className="panel stack">
      <h2>{t.unpaid}</h2>
      <Notice locale={locale} reason={notice} />
      <p>{t.held(shopTime(payment.heldUntil, locale))}</p>
      <PostForm className="row" action={`/api/orders/${order.id}/payment`} locale={locale}>
        {takesCards && notice !== "cardsRefused" && (
          <button className="button primary" type="submit" name="payment" value="card">
            {t.payByCard(formatMoney(order.total, locale))}
          </button>
        )}
        <button className="button" type="submit" name="payment" value="cash">
          {t.payInCash}
        </button>
      </PostForm>
      <PostForm className="row" action={`/api/orders/${order.id}/cancel`} locale={locale}>
        <button className="button small" type="submit" name="toCart" value="true">
          {t.change}
        </button>
        <button className="button small" type="submit">
          {t.cancel}
        </button>
      </PostForm>
    </section>
  );
}

/** For the cart and the checkout of a shopper who has left a card order unpaid. */
export function WaitingOrder({
  locale,
  payments,
}: Pick<ShopperPage, "locale"> & { payments: CardPayment[] }): ReactNode {
  const id = payments.find(({ wantsCash }) => !wantsCash)?.orderId;
  return (
    id && (
      <p className="notice info">
        {PAYMENT[locale].waiting(id)} <a href={pathTo("order", locale, id)}>{PAYMENT[locale].open}</a>
      </p>
    )
  );
}
