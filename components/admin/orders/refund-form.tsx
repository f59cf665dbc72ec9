import type { ReactNode } from "react";
import { HiddenFields } from "@/components/selling/form";
import { formKey, lineField } from "@/lib/admin/orders/refund-form";
import { describeLine } from "@/lib/checkout/orders/messages";
import type { Order } from "@/lib/checkout/orders/read";
import { refundable } from "@/lib/checkout/orders/refund-plan";
import { refundedUnits } from "@/lib/checkout/orders/shares";
import type { Quantities, Refund } from "@/lib/checkout/payments/schema";
import { currency } from "@/lib/pricing/currency";
import { formatMoney, toDecimal } from "@/lib/pricing/money";

export interface RefundsOfOrder {
  order: Order;
  refunds: Refund[];
  restocked: Quantities;
}

/** It leads to a page that shows the amount. It is left out for an order that has no money and no goods to give back. */
export function RefundForm({ order, refunds, restocked }: RefundsOfOrder): ReactNode {
  const isOut =
    !order.cancelledAt && order.lines.some(({ productId, quantity }) => (restocked[productId] ?? 0) < quantity);
  const mayRestock = isOut && Boolean(order.paidAt ?? order.shippedAt);
  const left = refundable(order);
  if (left === 0 && !mayRestock) return null;
  return (
    <details className="panel">
      <summary>Refund or restock</summary>
      {/* Or the browser's Back would fill it in again, under the next key. */}
      <form className="stack" action={`/admin/orders/${order.id}/refund`} autoComplete="off">
        <HiddenFields values={{ idempotencyKey: formKey(refunds), ...(left === 0 && { amount: 0, restock: "on" }) }} />
        {order.lines.map((line) => {
          const { productId, quantity, price } = line;
          const done = Object.entries({ refunded: refundedUnits(refunds, productId), restocked: restocked[productId] });
          const notes = done.filter(([, units]) => units).map(([what, units]) => `${units} ${what}`);
          return (
            <label key={productId} className="row">
              <input type="number" name={lineField(productId)} min={0} max={quantity} defaultValue={0} />
              {`of ${describeLine(line, "en")}`}
              <span className="muted small">{[`${formatMoney(price, "en")} each`, ...notes].join(" · ")}</span>
            </label>
          );
        })}
        {left > 0 && mayRestock && (
          <label className="check">
            <input type="checkbox" name="restock" defaultChecked />
            Put these goods back in stock
          </label>
        )}
        {left > 0 && (
          <label className="field">
            <span>{`Another amount (${currency().code})`}</span>
            <input type="number" name="amount" min={0} max={toDecimal(left)} step={toDecimal(1)} />
            <small>
              Leave it empty to refund what was paid for these goods, with their tax. With 0, they are only restocked.
            </small>
          </label>
        )}
        <div className="row">
          <button className="button primary" type="submit">
            Review refund
          </button>
          {left > 0 && (
            <button className="button" type="submit" name="rest" value="on">
              {`Review all that is left, ${formatMoney(left, "en")}`}
            </button>
          )}
        </div>
      </form>
    </details>
  );
}
