import type { ReactNode } from "react";
import { MAX_OPTIONS } from "@/lib/admin/products/limits";
import { Button, MoveButtons, moved } from "../controls";
import { Check, Field, FieldProblem, Input } from "../form/fields";
import { PictureInput } from "../pictures/upload";
import { NEW_ROW, type Row } from "./product-draft";
import type { ProductState } from "./use-product-form";

/** Numbers are text fields, because a number field would read 199.000 as 199. */
const FIELDS = [
  { name: "sku", label: "SKU", required: true },
  { name: "price", label: "List price", required: true, inputMode: "decimal" },
  { name: "stock", label: "Stock", inputMode: "numeric", placeholder: "Not counted" },
] as const;

const EXAMPLES = ["Size", "Colour", "Material"];

/** Makes the same change to the options' names and to every variant's values. */
function changeOptions({ values, rows, set }: ProductState, change: (texts: string[]) => string[]): void {
  set("optionNames", change(values.optionNames));
  for (const { id, options } of rows)
    set(`${id}.options`, change(values.optionNames.map((_, at) => options[at] ?? "")));
}

export function Variants({ form }: { form: ProductState }): ReactNode {
  const { rows } = form;
  const { optionNames } = form.values;
  const last = rows.at(-1) as Row;
  const isOrdinary = optionNames.length === 0 && rows.length === 1;

  function addVariant(): void {
    const id = Math.min(0, ...rows.map((row) => row.id)) - 1;
    const inherited = { price: last.price, stock: last.stock && "0", position: last.position + 1 };
    form.set(`${id}`, { ...NEW_ROW, ...inherited, id, options: optionNames.map(() => "") });
  }

  return (
    <section className="panel stack">
      <h2>{isOrdinary ? "Price and stock" : "Variants"}</h2>
      {isOrdinary ? <OnlyVariant form={form} id={last.id} /> : <Grid form={form} />}
      <FieldProblem name="optionNames" />
      <p className="row">
        {!isOrdinary && <Button onClick={addVariant}>Add a variant</Button>}
        {optionNames.length < MAX_OPTIONS && (
          <Button onClick={() => changeOptions(form, (texts) => [...texts, ""])}>Add an option</Button>
        )}
        {isOrdinary && (
          <span className="muted small">An option, such as size or colour, gives the product variants.</span>
        )}
      </p>
    </section>
  );
}

/** A product without options has one variant, which needs no grid. */
function OnlyVariant({ form, id }: { form: ProductState; id: number }): ReactNode {
  return (
    <>
      <div className="columns">
        {FIELDS.map(({ name, ...field }) => (
          <Field key={name} id={name} name={`${id}.${name}`} {...field} />
        ))}
        <div className="field">
          <span>Main picture</span>
          <PictureInput name={`${id}.picture`} upload={form.upload} thumbnail={form.thumbnail} />
        </div>
      </div>
      <Check name={`${id}.archived`} label="Archived: shoppers can neither see nor buy it" />
    </>
  );
}

function Grid({ form }: { form: ProductState }): ReactNode {
  const { optionNames } = form.values;
  const canRemove = optionNames.length > 1 || form.rows.filter(({ archived }) => !archived).length <= 1;
  const remove = (at: number): void => changeOptions(form, (texts) => texts.toSpliced(at, 1));
  return (
    <div className="scroll admin-variants">
      <table className="table">
        <thead>
          <tr>
            {[...optionNames.keys()].map((at) => (
              <th key={at}>
                <div className="admin-buttons">
                  <Input
                    name={`optionNames.${at}`}
                    aria-label={`Name of option ${at + 1}`}
                    placeholder={EXAMPLES[at]}
                    required
                  />
                  {canRemove && (
                    <Button aria-label={`Remove option ${at + 1}`} onClick={() => remove(at)}>
                      ×
                    </Button>
                  )}
                </div>
              </th>
            ))}
            {[...FIELDS.map(({ label }) => label), "Picture", "Archived", "Order"].map((label) => (
              <th key={label}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {form.rows.map((row, index) => (
            <GridRow key={row.id} form={form} row={row} index={index} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function GridRow({ form, row: { id, archived }, index }: { form: ProductState; row: Row; index: number }): ReactNode {
  const variant = `variant ${index + 1}`;

  function move(to: number): void {
    for (const [position, row] of moved(form.rows, index, to).entries()) form.set(`${row.id}.position`, position);
  }

  return (
    <tr>
      {[...form.values.optionNames.entries()].map(([at, name]) => (
        <td key={at}>
          <Input
            name={`${id}.options.${at}`}
            aria-label={`${name || `Option ${at + 1}`} of ${variant}`}
            required={!archived}
          />
          {at === 0 && <FieldProblem name={`${id}.options`} />}
        </td>
      ))}
      {FIELDS.map(({ name, label, ...input }) => (
        <td key={name}>
          <Input name={`${id}.${name}`} aria-label={`${label} of ${variant}`} {...input} />
        </td>
      ))}
      <td>
        <PictureInput name={`${id}.picture`} which={` of ${variant}`} upload={form.upload} thumbnail={form.thumbnail} />
      </td>
      <td>
        <Check name={`${id}.archived`} aria-label={`Archive ${variant}`} />
      </td>
      <td>
        <div className="admin-buttons">
          <MoveButtons what={variant} index={index} count={form.rows.length} onMove={move} />
          {id < 0 && form.rows.length > 1 && (
            <Button aria-label={`Remove ${variant}`} onClick={() => form.set(`${id}`, undefined)}>
              ×
            </Button>
          )}
        </div>
        <FieldProblem name={`${id}.position`} theirs="another place" />
      </td>
    </tr>
  );
}
