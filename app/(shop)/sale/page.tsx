import type { Metadata } from "next";
import type { ReactNode } from "react";
import { viewProps } from "@/app/(shop)/view-props";
import { SaleView, saleMetadata } from "@/components/storefront/sale-view";

export function generateMetadata(): Metadata {
  return saleMetadata(viewProps("sale"));
}

export default function SalePage(): ReactNode {
  return <SaleView {...viewProps("sale")} />;
}
