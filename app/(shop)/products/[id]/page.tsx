import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { ProductView, productMetadata } from "@/components/storefront/product-view";

export function generateMetadata(): Metadata {
  return productMetadata(viewProps("product"));
}

export default function ProductPage(): ReactNode {
  return <ProductView {...viewProps("product")} />;
}
