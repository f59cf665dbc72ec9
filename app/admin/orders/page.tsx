import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { OrderList } from "@/components/admin/orders/list";
import { currentShop } from "@/components/frame/current-shop";
import { requestedOrders } from "@/lib/admin/orders/query";
import { findOrders } from "@/lib/admin/orders/search";
import { readTakings } from "@/lib/admin/orders/takings";
import { readCardWarnings } from "@/lib/checkout/payments/trouble";
import { hasTroubledMail } from "@/lib/mail/queue";

export const metadata: Metadata = { title: "Orders" };

export default async function OrdersPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const { timeZone } = currentShop();
  const query = requestedOrders(timeZone);
  const [found, takings, mailIsFailing, cards] = await Promise.all([
    findOrders(sql, query),
    readTakings(sql, query),
    hasTroubledMail(sql),
    readCardWarnings(sql),
  ]);
  return (
    <OrderList
      {...found}
      takings={takings}
      cards={cards}
      query={query}
      mailIsFailing={mailIsFailing}
      timeZone={timeZone}
    />
  );
}
