import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { CategoryList } from "@/components/admin/categories/list";
import { listCategories } from "@/lib/admin/categories/read";

export const metadata: Metadata = { title: "Categories" };

export default async function CategoriesPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  return <CategoryList initial={await listCategories(sql)} />;
}
