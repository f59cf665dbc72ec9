import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { CategoryList } from "@/components/admin/categories/list";
import { listCategories } from "@/lib/admin/categories/read";
import { services } from "@/lib/origin/services";

export const metadata: Metadata = { title: "Categories" };

export default async function CategoriesPage(): Promise<ReactNode> {
  await requireAdmin();
  return <CategoryList initial={await listCategories(services().sql)} />;
}
