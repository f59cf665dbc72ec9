import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { OrderList } from "@/components/admin/orders/list";
import { listOrders } from "@/lib/checkout/orders/read";
import { services } from "@/lib/origin/services";
import { beforeParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Orders" };

export default async function OrdersPage(): Promise<ReactNode> {
  await requireAdmin();
  const { sql, settings } = services();
  return <OrderList {...(await listOrders(sql, "everyone", beforeParam()))} timeZone={settings.SHOP_TIME_ZONE} />;
}
