import type { ReactNode } from "react";
import type { Order } from "@/lib/checkout/orders/read";
import { CART, ORDERS } from "@/lib/platform/i18n/cart";
import { formatDateTime } from "@/lib/platform/i18n/format";
import type { Locale } from "@/lib/platform/i18n/locale";
import { Receipt } from "./receipt";
import "./selling.css";

export function OrderStatus({ locale, order: { status } }: { locale: Locale; order: Order }): ReactNode {
  return <span className={`badge ${status === "placed" ? "good" : "bad"}`}>{ORDERS[locale].status[status]}</span>;
}

/** An order, for its owner and for the admin. */
export function OrderView({ locale, order, timeZone }: { locale: Locale; order: Order; timeZone: string }): ReactNode {
  return (
    <>
      <div className="row">
        <h1>{ORDERS[locale].order(order.id)}</h1>
        <OrderStatus locale={locale} order={order} />
        <span className="muted">{formatDateTime(order.placedAt, locale, timeZone)}</span>
      </div>
      <div className="with-side">
        <section className="panel stack">
          <h2>{ORDERS[locale].goods}</h2>
          <Receipt locale={locale} order={order} />
        </section>
        <section className="panel stack">
          <h2>{CART[locale].delivery}</h2>
          <div className="order-address">
            <b>{order.name}</b>
            <p>{order.phone}</p>
            <p>{order.address}</p>
          </div>
        </section>
      </div>
    </>
  );
}
