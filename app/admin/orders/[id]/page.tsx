import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { CancelOrder } from "@/components/admin/orders/cancel";
import { OrderView } from "@/components/selling/order-view";
import { readOrder } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";

export const metadata: Metadata = { title: "Order" };

export default async function OrderPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await requireAdmin();
  const order = await readOrder(services().sql, "everyone", parseId((await params).id, "order id"));
  return (
    <div className="stack">
      <OrderView locale="en" order={order} timeZone={services().settings.SHOP_TIME_ZONE} />
      {order.status === "placed" && <CancelOrder id={order.id} />}
    </div>
  );
}
