import type { ReactNode } from "react";
import { formKey, lineField } from "@/lib/admin/orders/refund-form";
import { isOwed } from "@/lib/checkout/payments/read";
import type { Refund } from "@/lib/checkout/payments/schema";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { formatMoney, toDecimal } from "@/lib/pricing/money";

const STATUSES = {
  pending: { label: "Waiting for Stripe", tone: "warn" },
  succeeded: { label: "Done", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  replaced: { label: "Tried again", tone: "" },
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
                <Status {...refund} />{" "}
                {!withOrders && isOwed(refund) && <a href={retryPath(refund, formKey(refunds))}>Try again</a>}
              </td>
              <td className="free-text">{describe(refund)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Status({ status, replaced }: Refund): ReactNode {
  const { label, tone } = STATUSES[replaced ? "replaced" : status];
  return <span className={`badge ${tone}`}>{label}</span>;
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

/** The review page for a failed refund. Its goods are back in stock already. */
function retryPath({ orderId, amount, lines }: Refund, idempotencyKey: string): string {
  const goods = Object.entries(lines).map(([productId, quantity]) => [lineField(productId), `${quantity}`]);
  const form = { idempotencyKey, amount: toDecimal(amount), ...Object.fromEntries(goods) };
  return `/admin/orders/${orderId}/refund?${new URLSearchParams(form)}`;
}
