import type { ReactNode } from "react";
import { currentShop } from "@/components/frame/current-shop";
import type { Product } from "@/lib/admin/products/read";
import type { Group } from "@/lib/admin/products/read-group";
import type { Category } from "@/lib/catalog/categories";
import { countOf } from "@/lib/price-jobs/describe";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { ProductForm } from "./form";
import { SavedNotice } from "./saved-notice";

interface Props {
  product: Product;
  group: Group;
  categories: Category[];
  justSaved: boolean;
  history: ReactNode;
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

export function ProductEditor({ product, group, categories, justSaved, history }: Props): ReactNode {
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
      {justSaved && <SavedNotice>{describeSave(product, group)}</SavedNotice>}
      <ProductForm stored={{ id, group }} categories={categories} timeZone={currentShop().timeZone} />
      <section className="panel">{history}</section>
    </div>
  );
}
