import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { categoryOptions } from "@/components/admin/controls";
import { PurgeView } from "@/components/admin/purge-view";

export const metadata: Metadata = { title: "Purge" };

export default async function PurgePage(): Promise<ReactNode> {
  const { catalog } = await requireAdmin();
  return <PurgeView categories={categoryOptions(await catalog.categories("en"))} />;
}
