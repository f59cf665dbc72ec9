import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ProductList } from "@/components/admin/products/list";
import { productFilter } from "@/lib/admin/products/filter";
import { findProducts } from "@/lib/admin/products/read";
import { getCategories } from "@/lib/catalog/categories";
import { shop } from "@/lib/origin/services";

export const metadata: Metadata = { title: "Products" };

export default async function ProductsPage(): Promise<ReactNode> {
  await requireAdmin();
  const filter = productFilter();
  const [page, categories] = await Promise.all([findProducts(shop().sql, filter), getCategories(shop(), "en")]);
  return <ProductList {...page} filter={filter} categories={categories} />;
}
