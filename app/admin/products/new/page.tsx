import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ProductForm } from "@/components/admin/products/form";
import { currentShop } from "@/components/frame/current-shop";

export const metadata: Metadata = { title: "New product" };

export default async function NewProductPage(): Promise<ReactNode> {
  const { catalog } = await requireAdmin();
  return (
    <div className="stack">
      <h1>New product</h1>
      <ProductForm timeZone={currentShop().timeZone} categories={await catalog.categories("en")} />
    </div>
  );
}
