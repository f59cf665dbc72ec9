import type { ReactNode } from "react";
import { shopTime } from "@/components/frame/current-shop";
import type { OrderPage } from "@/lib/checkout/orders/read";
import { ORDERS } from "@/lib/platform/i18n/cart";
import type { Locale } from "@/lib/platform/i18n/locale";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { OrderStatus } from "./order-view";

export interface OrderListProps {
  locale: Locale;
  history: OrderPage;
}

export function OrderList({ locale, history: { orders, next } }: OrderListProps): ReactNode {
  return (
    <>
      <ul className="plain receipt">
        {orders.map((order) => (
          <li key={order.id}>
            <div>
              <p className="row">
                <a href={pathTo("order", locale, order.id)}>{ORDERS[locale].order(order.id)}</a>
                <OrderStatus locale={locale} order={order} />
              </p>
              <p className="muted small">{shopTime(order.placedAt, locale)}</p>
            </div>
            <span className="number">{formatMoney(order.total, locale)}</span>
          </li>
        ))}
      </ul>
      {next && <a href={`?before=${next}`}>{ORDERS[locale].older}</a>}
    </>
  );
}
