import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { categoryOptions } from "@/components/admin/controls";
import { PurgeView } from "@/components/admin/purge-view";
import { services } from "@/lib/origin/services";

export const metadata: Metadata = { title: "Purge" };

export default async function PurgePage(): Promise<ReactNode> {
  await requireAdmin();
  return <PurgeView categories={categoryOptions(await services().catalog.categories("en"))} />;
}
