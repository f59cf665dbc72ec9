import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ProductList } from "@/components/admin/products/list";
import { productFilter } from "@/lib/admin/products/filter";
import { findProducts } from "@/lib/admin/products/read";
import { services } from "@/lib/origin/services";

export const metadata: Metadata = { title: "Products" };

export default async function ProductsPage(): Promise<ReactNode> {
  await requireAdmin();
  const filter = productFilter();
  const [page, categories] = await Promise.all([
    findProducts(services().sql, filter),
    services().catalog.categories("en"),
  ]);
  return <ProductList {...page} filter={filter} categories={categories} />;
}
