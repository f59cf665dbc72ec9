import type { ReactNode } from "react";
import type { Product } from "@/lib/admin/products/read";
import type { Category } from "@/lib/catalog/categories";
import { formatMoney } from "@/lib/pricing/money";
import { pathTo } from "@/lib/routes";
import { ProductForm } from "./form";
import { PictureForm } from "./picture-form";
import { SavedNotice } from "./saved-notice";
import "@/components/selling/selling.css";

interface Props {
  product: Product;
  categories: Category[];
  justSaved: boolean;
  history: ReactNode;
}

export function ProductEditor({ product, categories, justSaved, history }: Props): ReactNode {
  const { id, sku, name, archived, salePrice } = product;
  return (
    <div className="stack">
      <h1 lang="vi">{name}</h1>
      <p className="row">
        <span className="muted">{`Product ${id}`}</span>
        {salePrice && <span className="badge good">{`On sale at ${formatMoney(salePrice, "en")}`}</span>}
        {archived ? (
          <span className="badge">Archived</span>
        ) : (
          <a href={pathTo("product", "en", id)}>View in the shop</a>
        )}
        <a href={`/admin/jobs/new?${new URLSearchParams({ skus: sku })}`}>Start a price job</a>
      </p>
      {justSaved && <SavedNotice />}
      <div className="with-side">
        <ProductForm product={product} categories={categories} />
        <PictureForm product={product} />
      </div>
      <section className="panel">{history}</section>
    </div>
  );
}
