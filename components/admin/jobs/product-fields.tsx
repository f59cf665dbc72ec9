import type { ReactNode } from "react";
import { type CategoryOption, CategoryOptions } from "./category-options";
import { Choices } from "./choices";

const SELECTION_MODES = {
  category: "By category",
  search: "By search",
  skus: "By SKU",
  ids: "By id",
  all: "All",
  file: "From a file",
};

export type SelectionMode = keyof typeof SELECTION_MODES;

interface Props {
  by: SelectionMode;
  onChange(by: SelectionMode): void;
  categories: CategoryOption[];
  skus: string;
}

export function ProductFields({ by, onChange, categories, skus }: Props): ReactNode {
  return (
    <fieldset className="stack">
      <legend>Products</legend>
      <Choices name="by" labels={SELECTION_MODES} value={by} onChange={onChange} />
      {by === "category" && (
        <label className="field">
          <span>Category</span>
          <select name="category" required>
            <option value="">Choose…</option>
            <CategoryOptions categories={categories} />
          </select>
        </label>
      )}
      {by === "search" && (
        <label className="field">
          <span>Words in the name</span>
          <input name="search" type="search" maxLength={100} placeholder="den long" required />
        </label>
      )}
      {(by === "skus" || by === "ids") && (
        <label className="field" key={by}>
          <span>{by === "skus" ? "SKUs" : "Ids"}</span>
          <textarea name={by} rows={4} defaultValue={by === "skus" ? skus : ""} required />
          <small>One a line, or with commas between.</small>
        </label>
      )}
      {by === "all" && <p className="muted small">Every product that is not archived.</p>}
      {by === "file" && (
        <label className="field">
          <span>Price file</span>
          <input name="file" type="file" accept=".csv,.tsv,.txt,.xlsx,.xml,.gz" required />
          <small>
            CSV, TSV or .xlsx with a SKU and a price column. Shopify, WooCommerce and Merchant files work as they are.
          </small>
        </label>
      )}
    </fieldset>
  );
}
