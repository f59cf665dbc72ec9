import type { ReactNode } from "react";
import { OrderAddress } from "@/components/selling/order-view";
import { whyNotShip } from "@/lib/admin/orders/fulfil";
import { discountPart } from "@/lib/checkout/delivery/parts";
import { PROGRESS } from "@/lib/checkout/orders/messages";
import type { Order } from "@/lib/checkout/orders/read";
import { CART, ORDERS } from "@/lib/platform/i18n/cart";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { formatMoney } from "@/lib/pricing/money";
import { PrintButton } from "./print-button";
import "./slip.css";

/** It goes in the parcel, so it is in the shopper's language. */
export function PackingSlip({
  order,
  shopName,
  timeZone,
}: {
  order: Order;
  shopName: string;
  timeZone: string;
}): ReactNode {
  const { id, locale, placedAt, shippingMethod, tracking, lines, paidAt, total } = order;
  const t = PROGRESS[locale];
  const obstacle = whyNotShip(order);
  return (
    <div className="stack packing-slip">
      <div className="row spread slip-controls">
        <a href={`/admin/orders/${id}`}>Back to the order</a>
        <PrintButton />
      </div>
      {obstacle && <p className="notice bad">{`Do not ship this order: ${obstacle}.`}</p>}
      <article className="panel stack" lang={locale}>
        <div>
          <p>{`${shopName} · ${t.packingSlip}`}</p>
          <h1>{ORDERS[locale].order(id)}</h1>
          <p className="muted">{formatDateTime(placedAt, locale, timeZone)}</p>
        </div>
        <OrderAddress locale={locale} order={order} />
        {shippingMethod && <p>{`${CART[locale].delivery}: ${shippingMethod}`}</p>}
        {tracking && <p>{`${t.tracking}: ${tracking}`}</p>}
        <table className="table">
          <thead>
            <tr>
              <th>{ORDERS[locale].goods}</th>
              <th className="number">{CART[locale].quantity}</th>
            </tr>
          </thead>
          <tbody>
            {lines.map(({ productId, sku, name, options, quantity }) => (
              <tr key={productId}>
                <td>
                  {name}
                  <p className="muted small">{[options, sku].filter(Boolean).join(" · ")}</p>
                </td>
                <td className="number">{quantity}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {order.discountCode && <p>{discountPart(order, locale).join(": ")}</p>}
        {!obstacle && <b>{paidAt ? t.nothingToCollect : `${t.toCollect}: ${formatMoney(total, locale)}`}</b>}
      </article>
    </div>
  );
}
