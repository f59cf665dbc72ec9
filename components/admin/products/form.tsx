"use client";

import type { ChangeEvent, ComponentProps, ReactNode } from "react";
import type { Product } from "@/lib/admin/products/read";
import type { Category } from "@/lib/catalog/categories";
import { ErrorNotice, useAction } from "../action";
import { FIELD_LABELS } from "../field-labels";
import { Scripted } from "../scripted";
import { type FieldName, useProductForm } from "./use-product-form";
import "./products.css";

type Control = Pick<ComponentProps<"input">, "id" | "aria-invalid"> & {
  value: string;
  onChange(event: ChangeEvent<{ value: string }>): void;
};

/** As text, because a number field would read 199.000 as 199. */
const DIGITS = { required: true, inputMode: "numeric" } as const;

/** Edits `product`, or creates one. */
export function ProductForm({ product, categories }: { product?: Product; categories: Category[] }): ReactNode {
  const { values, theirs, edit, save } = useProductForm(product);
  const { run, busy, error } = useAction();

  function field(name: Exclude<FieldName, "archived">, render: (control: Control) => ReactNode): ReactNode {
    const their = name === "categoryId" ? categories.find(({ id }) => id === theirs[name])?.link.name : theirs[name];
    return (
      <div className="field">
        <label htmlFor={name}>{FIELD_LABELS[name]}</label>
        {render({
          id: name,
          value: String(values[name] ?? ""),
          onChange: ({ target }) => edit(name, target.value),
          "aria-invalid": their !== undefined,
        })}
        {their !== undefined && <small className="error">{`Changed meanwhile to: ${their}`}</small>}
      </div>
    );
  }

  return (
    <form
      className="panel admin-product-form"
      onSubmit={(event) => {
        event.preventDefault();
        run(save);
      }}
    >
      <Scripted busy={busy}>
        {field("name", (control) => (
          <input {...control} lang="vi" required />
        ))}
        <div className="columns">
          {field("sku", (control) => (
            <input {...control} required />
          ))}
          {field("categoryId", (control) => (
            <select {...control} required>
              {!product && <option value="">Choose one</option>}
              {categories.map(({ id, link }) => (
                <option key={id} value={id}>
                  {link.name}
                </option>
              ))}
            </select>
          ))}
          {field("price", (control) => (
            <input {...control} {...DIGITS} inputMode="decimal" />
          ))}
          {field("stock", (control) => (
            <input {...control} {...DIGITS} />
          ))}
        </div>
        {field("description", (control) => (
          <textarea {...control} rows={3} />
        ))}
        {field("descriptionVi", (control) => (
          <textarea {...control} rows={3} lang="vi" />
        ))}
        <label className="check">
          <input
            type="checkbox"
            checked={values.archived === true}
            onChange={({ target }) => edit("archived", target.checked)}
          />
          Archived: shoppers can neither see nor buy it
        </label>
        <ErrorNotice error={error} />
        <p>
          <button className="button primary" type="submit">
            {product ? "Save changes" : "Create product"}
          </button>
        </p>
      </Scripted>
    </form>
  );
}
