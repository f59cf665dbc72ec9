import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { PackingSlip } from "@/components/admin/orders/slip";
import { currentShop } from "@/components/frame/current-shop";
import { linesToPack } from "@/lib/admin/orders/fulfil";
import { readOrder } from "@/lib/checkout/orders/read";
import { parseId } from "@/lib/platform/http/parse";

export const metadata: Metadata = { title: "Packing slip" };

export default async function PackingSlipPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql, catalog } = await requireAdmin();
  const order = await readOrder(sql, "everyone", parseId((await params).id, "order id"));
  const [lines, shop] = await Promise.all([linesToPack(sql, order), catalog.shop()]);
  return <PackingSlip order={{ ...order, lines }} shopName={shop.name} timeZone={currentShop().timeZone} />;
}
