import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { categoryOptions, Options } from "@/components/admin/controls";
import { type Column, Table } from "@/components/admin/table";
import { EmptyState } from "@/components/empty-state";
import { findProducts, type Product, productFilter } from "@/lib/admin/products/read";
import { formatNumber } from "@/lib/platform/i18n/format";
import { formatMoney } from "@/lib/pricing/money";
import "@/components/admin/products/products.css";

export const metadata: Metadata = { title: "Products" };

export default async function ProductsPage(): Promise<ReactNode> {
  const { sql, catalog } = await requireAdmin();
  const filter = productFilter();
  const [{ products, next }, categories] = await Promise.all([findProducts(sql, filter), catalog.categories("en")]);
  const { q, category } = filter;
  return (
    <div className="stack">
      <div className="row spread">
        <h1>Products</h1>
        <div className="row">
          <a href="/admin/products/pictures">Fetched pictures</a>
          <a className="button primary" href="/admin/products/new">
            New product
          </a>
        </div>
      </div>
      <form className="row" action="/admin/products">
        <input name="q" type="search" defaultValue={q} placeholder="Name, SKU or id" aria-label="Name, SKU or id" />
        <select name="category" defaultValue={category} aria-label="Category">
          <Options placeholder="All categories" options={categoryOptions(categories)} />
        </select>
        <button className="button" type="submit">
          Find
        </button>
      </form>
      {products.length === 0 && !q && !category ? (
        <EmptyState title="No products yet">
          <p>The products that you add or import are listed here.</p>
        </EmptyState>
      ) : products.length === 0 ? (
        <EmptyState title="No product matches">
          <p>Every word must be in the name or the English name. Accents and case do not matter.</p>
        </EmptyState>
      ) : (
        <Table label="Products" className="panel admin-products" rows={products} columns={COLUMNS} />
      )}
      {next && (
        <a href={`/admin/products?${new URLSearchParams({ q, category, before: `${next}` })}`}>Older products</a>
      )}
    </div>
  );
}

const COLUMNS: Column<Product>[] = [
  ["Product", nameOf, "free-text"],
  ["SKU", ({ sku }) => sku],
  ["Category", ({ category }) => category],
  ["List price", priceOf, "number"],
  ["Stock", stockOf, "number"],
];

function nameOf({ id, name, nameEn, options, picture, archived }: Product): ReactNode {
  return (
    <div className="admin-product-name">
      <img className="thumb" src={picture.small} width={40} height={40} alt="" loading="lazy" />
      <a href={`/admin/products/${id}`}>
        {name}
        {options.length > 0 && <span className="muted">{` (${options.join(" / ")})`}</span>}
      </a>
      {nameEn && <span className="muted small">{nameEn}</span>}
      {archived && <span className="badge">Archived</span>}
    </div>
  );
}

function priceOf({ price, salePrice }: Product): ReactNode {
  return (
    <>
      {salePrice && <span className="badge good">On sale</span>} {formatMoney(price, "en")}
    </>
  );
}

function stockOf({ stock }: Product): ReactNode {
  if (stock === 0) return <span className="badge bad">Sold out</span>;
  return stock === null ? "Not counted" : formatNumber(stock, "en");
}
