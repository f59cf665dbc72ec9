import type { ReactNode } from "react";
import { shopTime } from "@/components/frame/current-shop";
import { formKey, lineField } from "@/lib/admin/orders/refund-form";
import { isOwed } from "@/lib/checkout/payments/read";
import type { Refund } from "@/lib/checkout/payments/schema";
import { formatMoney, toDecimal } from "@/lib/pricing/money";
import { type Column, Table } from "../table";

const STATUSES = {
  pending: { label: "Waiting for Stripe", tone: "warn" },
  succeeded: { label: "Done", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  replaced: { label: "Tried again", tone: "" },
};

export function RefundTable({ refunds, withOrders }: { refunds: Refund[]; withOrders?: boolean }): ReactNode {
  const statusOf = (refund: Refund): ReactNode => (
    <>
      <Status {...refund} />{" "}
      {!withOrders && isOwed(refund) && <a href={retryPath(refund, formKey(refunds))}>Try again</a>}
    </>
  );
  const columns: Column<Refund>[] = [
    ["Order", ({ orderId }) => (orderId ? <a href={`/admin/orders/${orderId}`}>{orderId}</a> : "None")],
    ["Asked", ({ createdAt }) => shopTime(createdAt, "en")],
    ["Amount", ({ stray, amount }) => (stray && !amount ? "All" : formatMoney(amount, "en")), "number"],
    ["Status", statusOf],
    ["Details", describe, "free-text"],
  ];
  return <Table label="Refunds" rows={refunds} columns={columns.slice(withOrders ? 0 : 1)} />;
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
