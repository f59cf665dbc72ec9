import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { PriceHistory } from "@/components/admin/price-history";
import { ProductEditor } from "@/components/admin/products/editor";
import { currentShop } from "@/components/frame/current-shop";
import { readProduct } from "@/lib/admin/products/read";
import { readGroup } from "@/lib/admin/products/read-group";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { priceEvents, priceSteps } from "@/lib/price-jobs/price-history";

export const metadata: Metadata = { title: "Edit product" };

export default async function ProductPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { sql, catalog } = await requireAdmin();
  const product = await readProduct(sql, parseId((await params).id));
  const [group, categories, events, steps] = await Promise.all([
    readGroup(sql, product.id),
    catalog.categories("en"),
    priceEvents(sql, product.id),
    priceSteps(sql, product.id),
  ]);
  const history = <PriceHistory events={events} steps={steps} timeZone={currentShop().timeZone} />;
  return (
    <ProductEditor
      product={product}
      group={group}
      categories={categories}
      history={history}
      justSaved={Boolean(queryParam("saved"))}
    />
  );
}
