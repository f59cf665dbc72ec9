import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { DiscountList } from "@/components/admin/discounts/list";
import { listDiscounts } from "@/lib/admin/discounts/read";
import { beforeParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Discounts" };

export default async function DiscountsPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  return <DiscountList {...(await listDiscounts(sql, beforeParam()))} />;
}
