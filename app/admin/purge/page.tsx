import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { PurgeView } from "@/components/admin/purge-view";
import { getCategories } from "@/lib/catalog/categories";
import { shop } from "@/lib/origin/services";

export const metadata: Metadata = { title: "Purge" };

export default async function PurgePage(): Promise<ReactNode> {
  await requireAdmin();
  return <PurgeView categories={await getCategories(shop(), "en")} />;
}
