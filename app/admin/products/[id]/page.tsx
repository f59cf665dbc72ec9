import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ProductEditor } from "@/components/admin/products/editor";
import { readProduct } from "@/lib/admin/products/read";
import { getCategories } from "@/lib/catalog/categories";
import { shop } from "@/lib/origin/services";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Edit product" };

export default async function ProductPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await requireAdmin();
  const product = await readProduct(shop().sql, parseId((await params).id));
  const categories = await getCategories(shop(), "en");
  return <ProductEditor product={product} categories={categories} justSaved={Boolean(queryParam("saved"))} />;
}
