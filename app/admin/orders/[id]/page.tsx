import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { OrderActions } from "@/components/admin/orders/actions";
import { CancelOrder, ReturnOrder } from "@/components/admin/orders/cancel";
import { CorrectForm } from "@/components/admin/orders/correct-form";
import { MailTrouble } from "@/components/admin/orders/mail-trouble";
import { RefundForm } from "@/components/admin/orders/refund-form";
import { RefundTable } from "@/components/admin/orders/refunds";
import { OrderView } from "@/components/selling/order-view";
import { whyNotReturn } from "@/lib/admin/orders/fulfil";
import { readHistory } from "@/lib/checkout/orders/history";
import { readOrder } from "@/lib/checkout/orders/read";
import { readRestocked } from "@/lib/checkout/orders/stock";
import { listRefunds } from "@/lib/checkout/payments/read";
import { listMail } from "@/lib/mail/queue";
import { parseId } from "@/lib/platform/http/parse";

export const metadata: Metadata = { title: "Order" };

export default async function OrderPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const order = await readOrder(sql, "everyone", parseId((await params).id, "order id"));
  const [history, refunds, restocked, { mails }] = await Promise.all([
    readHistory(sql, order),
    listRefunds(sql, order.id),
    readRestocked(sql, order.id),
    listMail(sql, { orderId: order.id, troubled: true }),
  ]);
  return (
    <div className="stack">
      <OrderView
        order={order}
        locale="en"
        history={history}
        linkTo={(line) => `/admin/products/${line.productId}`}
        forAdmin
      >
        <MailTrouble mails={mails} />
        <OrderActions order={order} />
      </OrderView>
      {refunds.length > 0 && (
        <section className="panel stack">
          <h2>Refunds</h2>
          <RefundTable refunds={refunds} />
        </section>
      )}
      <CorrectForm order={order} />
      <RefundForm order={order} refunds={refunds} restocked={restocked} />
      {order.status === "placed" && <CancelOrder order={order} />}
      {order.status === "shipped" && !whyNotReturn(order) && <ReturnOrder id={order.id} />}
    </div>
  );
}
