import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { PriceHistory } from "@/components/admin/price-history";
import { ProductForm } from "@/components/admin/products/form";
import { SavedNotice } from "@/components/admin/products/saved-notice";
import { currentShop } from "@/components/frame/current-shop";
import type { Product } from "@/lib/admin/products/read";
import { readProduct } from "@/lib/admin/products/read";
import type { Group } from "@/lib/admin/products/read-group";
import { readGroup } from "@/lib/admin/products/read-group";
import { parseId } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { countOf } from "@/lib/price-jobs/describe";
import { priceEvents, priceSteps } from "@/lib/price-jobs/price-history";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";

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
  const { timeZone } = currentShop();
  const { id, options, archived, salePrice } = product;
  // The link has room for only so many.
  const skus = group.variants.length <= 100 ? group.variants.map(({ sku }) => sku) : [product.sku];
  return (
    <div className="stack">
      <h1>{group.name}</h1>
      <p className="row">
        <span className="muted">{[`Product ${id}`, options.join(" / ")].filter(Boolean).join(": ")}</span>
        {salePrice && <span className="badge good">{`On sale at ${formatMoney(salePrice, "en")}`}</span>}
        {archived ? (
          <span className="badge">Archived</span>
        ) : (
          <a href={pathTo("product", "en", id)}>View in the shop</a>
        )}
        <a href={`/admin/jobs/new?${new URLSearchParams({ skus: skus.join("\n") })}`}>Start a price job</a>
      </p>
      {queryParam("saved") && <SavedNotice>{describeSave(product, group)}</SavedNotice>}
      <ProductForm stored={{ id, group }} categories={categories} timeZone={timeZone} />
      <section className="panel">
        <PriceHistory events={events} steps={steps} timeZone={timeZone} />
      </section>
    </div>
  );
}

/** While a sale is on, the list price that was saved is not what shoppers pay. */
function describeSave({ salePrice }: Product, { variants }: Group): string {
  const onSale = variants.filter(
    ({ archived, price, sales }) =>
      !archived && sales.some((sale) => sale.price < price && new Date(sale.startsAt ?? 0) <= new Date()),
  );
  if (onSale.length === 0) return "Saved. Shoppers have the new price and stock now, and the rest within two seconds.";
  const what =
    variants.length === 1 && salePrice
      ? formatMoney(salePrice, "en")
      : `the sale price of ${countOf(onSale.length, "variant")}`;
  return `Saved. A sale is on, so shoppers pay ${what}, and not the list price. You can change or end it under Sales.`;
}
