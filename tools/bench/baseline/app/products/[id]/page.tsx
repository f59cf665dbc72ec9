import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache, type ReactNode } from "react";
import { ShopFrame } from "@/components/frame/shop-frame";
import { ProductView, productMetadata } from "@/components/storefront/product-view";
import type { ViewProps } from "@/components/storefront/view-props";
import { loadProduct } from "@/lib/catalog/pages/product";
import { catalogue } from "../../../stores";

type Props = { params: Promise<{ id: string }> };

export const revalidate = 60;

/** Nothing is built ahead; each page is cached from its first visit. */
export function generateStaticParams(): [] {
  return [];
}

const load = cache(async (id: string): Promise<ViewProps<"product">> => {
  const request = { locale: "en", param: id, query: new URLSearchParams() } as const;
  const { view } = await loadProduct(catalogue(), request).catch(notFound);
  return { view, locale: "en", publicUrl: process.env.PUBLIC_URL as string };
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return productMetadata(await load((await params).id));
}

export default async function ProductPage({ params }: Props): Promise<ReactNode> {
  const { id } = await params;
  return (
    <ShopFrame locale="en" url={`/products/${id}`}>
      <ProductView {...(await load(id))} />
    </ShopFrame>
  );
}
