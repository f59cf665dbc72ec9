import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { OrderList } from "@/components/admin/orders/list";
import { currentShop } from "@/components/frame/current-shop";
import { findOrders, requestedOrders } from "@/lib/admin/orders/search";
import { readCardWarnings } from "@/lib/checkout/payments/trouble";
import { hasTroubledMail } from "@/lib/mail/queue";
import { services } from "@/lib/origin/services";

export const metadata: Metadata = { title: "Orders" };

export default async function OrdersPage(): Promise<ReactNode> {
  await requireAdmin();
  const { sql } = services();
  const query = requestedOrders();
  const [found, mailIsFailing, cards] = await Promise.all([
    findOrders(sql, query),
    hasTroubledMail(sql),
    readCardWarnings(sql),
  ]);
  return (
    <OrderList {...found} cards={cards} query={query} mailIsFailing={mailIsFailing} timeZone={currentShop().timeZone} />
  );
}
