import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache, type ReactNode } from "react";
import { ShopFrame } from "@/components/frame/shop-frame";
import { ProductView, productMetadata } from "@/components/storefront/product-view";
import type { ViewProps } from "@/components/storefront/view-props";
import { loadProduct } from "@/lib/catalog/pages/product";
import { catalogue } from "./stores";

export type Props = { params: Promise<{ id: string }> };

export const load = cache(async (id: string): Promise<ViewProps<"product">> => {
  const request = { locale: "en", param: id, query: new URLSearchParams() } as const;
  const { view } = await loadProduct(catalogue(), request).catch(notFound);
  return { view, locale: "en", publicUrl: process.env.PUBLIC_URL as string };
});

/** Next to nothing is built ahead; each page is cached from its first visit. */
export function generateStaticParams(): { id: string }[] {
  return [{ id: "1" }];
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return productMetadata(await load((await params).id));
}

export function Product({ children, ...props }: ViewProps<"product"> & { children?: ReactNode }): ReactNode {
  return (
    <ShopFrame locale="en" url={`/products/${props.view.product.id}`}>
      <ProductView {...props} />
      {children}
    </ShopFrame>
  );
}

export async function ProductPage({ params }: Props): Promise<ReactNode> {
  return <Product {...(await load((await params).id))} />;
}
