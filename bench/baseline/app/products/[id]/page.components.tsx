import type { Metadata } from "next";
import { cacheLife, cacheTag } from "next/cache";
import type { ReactNode } from "react";
import { productMetadata } from "@/components/storefront/product-view";
import type { ViewProps } from "@/components/storefront/view-props";
import { load, Product, type Props } from "../../../product-page";

export { generateStaticParams } from "../../../product-page";

async function cached(id: string): Promise<ViewProps<"product">> {
  "use cache";
  cacheLife("max");
  cacheTag(`product-${id}`);
  return load(id);
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return productMetadata(await cached((await params).id));
}

export default async function ProductPage({ params }: Props): Promise<ReactNode> {
  return <Product {...(await cached((await params).id))} />;
}
