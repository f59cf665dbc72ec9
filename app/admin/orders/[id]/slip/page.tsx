import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { PrintButton } from "@/components/admin/orders/print-button";
import { shopTime } from "@/components/frame/current-shop";
import { OrderAddress } from "@/components/selling/order-view";
import { linesToPack, whyNotShip } from "@/lib/admin/orders/fulfil";
import { discountPart } from "@/lib/checkout/delivery/parts";
import { PROGRESS } from "@/lib/checkout/orders/messages";
import { readOrder } from "@/lib/checkout/orders/read";
import { parseId } from "@/lib/platform/http/parse";
import { CART, ORDERS } from "@/lib/platform/i18n/cart";
import { formatMoney } from "@/lib/pricing/money";
import "@/components/admin/orders/slip.css";

export const metadata: Metadata = { title: "Packing slip" };

/** It goes in the parcel, so it is in the shopper's language. */
export default async function PackingSlipPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql, catalog } = await requireAdmin();
  const order = await readOrder(sql, "everyone", parseId((await params).id, "order id"));
  const [lines, shop] = await Promise.all([linesToPack(sql, order), catalog.shop()]);
  const { id, locale, placedAt, shippingMethod, tracking, paidAt, total } = order;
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
          <p>{`${shop.name} · ${t.packingSlip}`}</p>
          <h1>{ORDERS[locale].order(id)}</h1>
          <p className="muted">{shopTime(placedAt, locale)}</p>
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
