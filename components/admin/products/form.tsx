"use client";

import type { ReactNode } from "react";
import type { Category } from "@/lib/catalog/categories";
import { ErrorNotice, useAction } from "../action";
import { FIELD_LABELS } from "../field-labels";
import { ScriptedForm } from "../scripted";
import { type Control, control, type Form, OwnPicture, TheirChange, VARIANT_INPUTS } from "./controls";
import { Gallery } from "./gallery";
import type { Row } from "./product-draft";
import { Sales } from "./sales";
import { type Stored, useProductForm } from "./use-product-form";
import { AddOption, VariantGrid } from "./variant-grid";
import "@/components/selling/selling.css";
import "./products.css";

interface Props {
  stored?: Stored;
  categories: Category[];
  timeZone: string;
}

/** Edits a stored product with all of its variants, or creates one. */
export function ProductForm({ stored, categories, timeZone }: Props): ReactNode {
  const { run, busy, error } = useAction();
  const form = { ...useProductForm(stored), run };
  const isOrdinary = form.shared.optionNames.length === 0 && form.rows.length === 1;

  return (
    <ScriptedForm className="admin-product-form" busy={busy} onSubmit={() => run(form.save)}>
      <div className="with-side">
        <SharedFields form={form} categories={categories} />
        <Gallery form={form} />
      </div>
      <section className="panel stack">
        <h2>{isOrdinary ? "Price and stock" : "Variants"}</h2>
        {isOrdinary ? <OnlyVariant form={form} row={form.rows[0] as Row} /> : <VariantGrid form={form} />}
      </section>
      <Sales form={form} timeZone={timeZone} />
      <div className="stack admin-save">
        <ErrorNotice error={error} />
        <p className="row">
          <button className="button primary" type="submit">
            {stored ? "Save changes" : "Create product"}
          </button>
          <span className="muted" role="status">
            {busy ? "Sending…" : stored && form.isEdited && "There are unsaved changes."}
          </span>
        </p>
      </div>
    </ScriptedForm>
  );
}

interface FieldProps {
  form: Form;
  name: "name" | "nameEn" | "slug" | "categoryId" | "description" | "descriptionVi" | keyof typeof VARIANT_INPUTS;
  /** The variant whose field it is, unless all share it. */
  row?: Row;
  their?: string;
  children(control: Control & { id: string }): ReactNode;
}

function Field({ form, name, row, their, children }: FieldProps): ReactNode {
  const path = row ? `${row.id}.${name}` : name;
  return (
    <div className="field">
      <label htmlFor={name}>{FIELD_LABELS[name]}</label>
      {children({ id: name, ...control(form, path, { ...form.shared, ...row }[name] ?? "") })}
      <TheirChange form={form} path={path} shown={their} />
    </div>
  );
}

function SharedFields({ form, categories }: { form: Form; categories: Category[] }): ReactNode {
  const theirCategory = categories.find(({ id }) => String(id) === form.theirs.categoryId)?.link.name;
  return (
    <section className="panel stack">
      <Field form={form} name="name">
        {(control) => <input {...control} required />}
      </Field>
      <div className="columns">
        <Field form={form} name="nameEn">
          {(control) => <input {...control} placeholder="If the name is not English" />}
        </Field>
        <Field form={form} name="slug">
          {(control) => <input {...control} placeholder="Optional: linen-shirt" />}
        </Field>
        <Field form={form} name="categoryId" their={theirCategory}>
          {(control) =>
            categories.length === 0 ? (
              <>
                <input id={control.id} value="Products" readOnly />
                <small>It is made with your first product. You can rename it under Categories.</small>
              </>
            ) : (
              <select {...control} required={categories.length > 1}>
                {!control.value && categories.length > 1 && <option value="">Choose one</option>}
                {categories.map(({ id, link }) => (
                  <option key={id} value={id}>
                    {link.name}
                  </option>
                ))}
              </select>
            )
          }
        </Field>
      </div>
      <Field form={form} name="description">
        {(control) => <textarea {...control} rows={4} />}
      </Field>
      <Field form={form} name="descriptionVi">
        {(control) => <textarea {...control} rows={3} lang="vi" placeholder="Optional" />}
      </Field>
    </section>
  );
}

/** A product without options has one variant, which needs no grid. */
function OnlyVariant({ form, row }: { form: Form; row: Row }): ReactNode {
  return (
    <>
      <div className="columns">
        {(["sku", "price", "stock"] as const).map((name) => (
          <Field key={name} form={form} name={name} row={row}>
            {(control) => <input {...control} {...VARIANT_INPUTS[name]} />}
          </Field>
        ))}
        <div className="field">
          <span>Main picture</span>
          <OwnPicture form={form} row={row} which="" />
        </div>
      </div>
      <label className="check">
        <input
          type="checkbox"
          checked={row.archived}
          onChange={({ target }) => form.editRow(row.id, { archived: target.checked })}
        />
        Archived: shoppers can neither see nor buy it
      </label>
      <TheirChange form={form} path={`${row.id}.archived`} />
      <p className="row">
        <AddOption form={form} />
        <span className="muted small">An option, such as size or colour, gives the product variants.</span>
      </p>
    </>
  );
}
