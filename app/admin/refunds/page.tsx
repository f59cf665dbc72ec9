import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { RefundTable } from "@/components/admin/orders/refunds";
import { listRefundsToWatch } from "@/lib/checkout/payments/read";

export const metadata: Metadata = { title: "Refunds" };

export default async function RefundsPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const refunds = await listRefundsToWatch(sql);
  return (
    <div className="stack">
      <h1>Refunds to watch</h1>
      <p className="muted">
        Card refunds that have failed or are still waiting, and payments that no order was waiting for, which go back by
        themselves. An order's own page has all of its refunds.
      </p>
      <div className="panel">
        {refunds.length > 0 ? <RefundTable refunds={refunds} withOrders /> : <p>There are none.</p>}
      </div>
    </div>
  );
}
