import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ProductList } from "@/components/admin/products/list";
import { findProducts, productFilter } from "@/lib/admin/products/read";

export const metadata: Metadata = { title: "Products" };

export default async function ProductsPage(): Promise<ReactNode> {
  const { sql, catalog } = await requireAdmin();
  const filter = productFilter();
  const [page, categories] = await Promise.all([findProducts(sql, filter), catalog.categories("en")]);
  return <ProductList {...page} filter={filter} categories={categories} />;
}
