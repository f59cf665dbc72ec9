"use client";

import type { ReactNode } from "react";
import type { Category } from "@/lib/catalog/categories";
import { Field } from "../form/fields";
import { Form, Submit } from "../form/form";
import { Gallery } from "./gallery";
import { Sales } from "./sales";
import { type Stored, useProductForm } from "./use-product-form";
import { Variants } from "./variants";
import "@/components/selling/selling.css";
import "./products.css";

interface Props {
  stored?: Stored;
  categories: Category[];
  timeZone: string;
}

const FIRST_CATEGORY = "It is made with your first product. You can rename it under Categories.";

/** Edits a stored product with all of its variants, or creates one. */
export function ProductForm({ stored, categories, timeZone }: Props): ReactNode {
  const form = useProductForm(stored);
  const mustChoose = categories.length > 1;

  return (
    <Form form={form} className="admin-product-form" onSubmit={form.save}>
      <div className="with-side">
        <section className="panel stack">
          <Field name="name" label="Name" required />
          <div className="columns">
            <Field name="nameEn" label="English name" placeholder="If the name is not English" />
            <Field name="slug" label="Slug" placeholder="Optional: linen-shirt" />
            {categories.length === 0 ? (
              <Field name="categoryId" label="Category" value="Products" readOnly hint={FIRST_CATEGORY} />
            ) : (
              <Field
                name="categoryId"
                label="Category"
                options={categories.map(({ id, link }) => [id, link.name])}
                placeholder={mustChoose && !form.values.categoryId ? "Choose one" : undefined}
                required={mustChoose}
              />
            )}
          </div>
          <Field name="description" label="English description" rows={4} />
          <Field name="descriptionVi" label="Vietnamese description" rows={3} lang="vi" placeholder="Optional" />
        </section>
        <Gallery form={form} />
      </div>
      <Variants form={form} />
      <Sales form={form} timeZone={timeZone} />
      <div className="stack admin-save">
        <Submit label={stored ? "Save changes" : "Create product"}>
          <span className="muted" role="status">
            {form.busy ? "Sending…" : stored && form.isEdited && "There are unsaved changes."}
          </span>
        </Submit>
      </div>
    </Form>
  );
}
