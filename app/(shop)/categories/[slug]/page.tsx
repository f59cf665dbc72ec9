import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { CategoryView, categoryMetadata } from "@/components/storefront/category-view";

export function generateMetadata(): Metadata {
  return categoryMetadata(viewProps("category"));
}

export default function CategoryPage(): ReactNode {
  return <CategoryView {...viewProps("category")} />;
}
