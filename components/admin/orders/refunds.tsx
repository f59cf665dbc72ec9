import type { ReactNode } from "react";
import type { Order } from "@/lib/checkout/orders/read";
import { refundable } from "@/lib/checkout/orders/refund";
import type { Refund } from "@/lib/checkout/payments/schema";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { currency } from "@/lib/pricing/currency";
import { formatMoney, toDecimal } from "@/lib/pricing/money";

const STATUSES = {
  pending: { label: "Waiting for Stripe", tone: "warn" },
  succeeded: { label: "Done", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
};

interface Props {
  refunds: Refund[];
  timeZone: string;
}

export function RefundTable({ refunds, timeZone, withOrders }: Props & { withOrders?: boolean }): ReactNode {
  return (
    <div className="scroll">
      <table className="table">
        <thead>
          <tr>
            {withOrders && <th>Order</th>}
            <th>Asked</th>
            <th className="number">Amount</th>
            <th>Status</th>
            <th>Details</th>
          </tr>
        </thead>
        <tbody>
          {refunds.map((refund) => (
            <tr key={refund.id}>
              {withOrders && (
                <td>{refund.orderId ? <a href={`/admin/orders/${refund.orderId}`}>{refund.orderId}</a> : "None"}</td>
              )}
              <td>{formatDateTime(refund.createdAt, "en", timeZone)}</td>
              <td className="number">{refund.stray && !refund.amount ? "All" : formatMoney(refund.amount, "en")}</td>
              <td>
                <span className={`badge ${STATUSES[refund.status].tone}`}>{STATUSES[refund.status].label}</span>
              </td>
              <td className="free-text">{describe(refund)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function describe({ stray, paymentIntent, amount, restocked, failure }: Refund): string {
  return [
    stray && "A payment that no order was waiting for",
    paymentIntent ? `Card payment ${paymentIntent}` : amount > 0 && "Cash",
    restocked > 0 && `${restocked} restocked`,
    failure,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** An order's refunds, and a form for the next one. It shows nothing for an order that has neither. */
export function OrderRefunds({ order, refunds, timeZone }: Props & { order: Order }): ReactNode {
  const units = order.lines.reduce((sum, { quantity }) => sum + quantity, 0);
  const isOut = !order.cancelledAt && refunds.reduce((sum, { restocked }) => sum + restocked, 0) < units;
  const mayRestock = isOut && Boolean(order.paidAt ?? order.shippedAt);
  const left = refundable(order);
  return (
    <>
      {refunds.length > 0 && (
        <section className="panel stack">
          <h2>Refunds</h2>
          <RefundTable refunds={refunds} timeZone={timeZone} />
        </section>
      )}
      {(left > 0 || mayRestock) && (
        <details className="panel">
          <summary>Refund or restock</summary>
          <form className="stack" method="post" action={`/api/admin/orders/${order.id}/refund`}>
            {/* Every tab that shows the order as it is now has the same key, so only one of them can refund. */}
            <input type="hidden" name="idempotencyKey" value={`form-${refunds.length}`} />
            <label className="field">
              <span>{`Amount (${currency().code})`}</span>
              <input
                type="number"
                name="amount"
                required
                min={0}
                max={toDecimal(left)}
                step={toDecimal(1)}
                defaultValue={toDecimal(left)}
              />
              <small>
                {order.payment === "card" ? "Stripe returns it to the card." : "You hand the cash back yourself."}
              </small>
            </label>
            {mayRestock && (
              <fieldset className="stack">
                <legend>Put back in stock</legend>
                {order.lines.map(({ productId, name, options, quantity }) => (
                  <label key={productId} className="row">
                    <input type="number" name={`restock-${productId}`} min={0} max={quantity} defaultValue={0} />
                    {`of ${quantity}: ${name}${options && ` (${options})`}`}
                  </label>
                ))}
              </fieldset>
            )}
            <div>
              <button className="button danger" type="submit">
                Refund
              </button>
            </div>
          </form>
        </details>
      )}
    </>
  );
}
