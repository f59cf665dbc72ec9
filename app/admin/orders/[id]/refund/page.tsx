import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { RefundReview } from "@/components/admin/orders/refund-review";
import { readOrder } from "@/lib/checkout/orders/read";
import { readRestocked } from "@/lib/checkout/orders/stock";
import { listRefunds } from "@/lib/checkout/payments/read";
import { parseId } from "@/lib/platform/http/parse";
import { requestContext } from "@/lib/platform/http/request-context";
import { splitUrl } from "@/lib/platform/http/split-url";

export const metadata: Metadata = { title: "Refund" };

/** The form's key is in this page's address, so Back finds the refund made, and cannot set it up again. */
export default async function RefundPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const order = await readOrder(sql, "everyone", parseId((await params).id, "order id"));
  const [refunds, restocked] = await Promise.all([listRefunds(sql, order.id), readRestocked(sql, order.id)]);
  const form = Object.fromEntries(new URLSearchParams(splitUrl(requestContext().url)[1]));
  return (
    <div className="stack">
      <h1>{`Refund order ${order.id}`}</h1>
      <RefundReview order={order} refunds={refunds} restocked={restocked} form={form} />
      <a href={`/admin/orders/${order.id}`}>Back to the order</a>
    </div>
  );
}
