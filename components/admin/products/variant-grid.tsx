import type { ReactNode } from "react";
import { MAX_OPTIONS } from "@/lib/admin/products/limits";
import { FIELD_LABELS } from "../field-labels";
import { MoveButtons, moved } from "../move-buttons";
import { control, type Form, OwnPicture, TheirChange, VARIANT_INPUTS } from "./controls";
import type { Row } from "./product-draft";

const COLUMNS = ["sku", "price", "stock"] as const;

/** Makes the same change to the options' names and to every variant's values. */
function changeOptions(form: Form, change: (texts: string[]) => string[]): void {
  form.edit({ optionNames: change(form.shared.optionNames) });
  for (const row of form.rows) form.editRow(row.id, { options: change(optionValues(form, row)) });
}

/** One value for each option, whatever the row holds. */
function optionValues(form: Form, row: Row): string[] {
  return form.shared.optionNames.map((_, index) => row.options[index] ?? "");
}

export function AddOption({ form }: { form: Form }): ReactNode {
  return (
    form.shared.optionNames.length < MAX_OPTIONS && (
      <button className="button small" type="button" onClick={() => changeOptions(form, (texts) => [...texts, ""])}>
        Add an option
      </button>
    )
  );
}

export function VariantGrid({ form }: { form: Form }): ReactNode {
  const { rows, shared } = form;
  const { optionNames } = shared;

  function addVariant(): void {
    const { price, stock, position } = rows.at(-1) as Row;
    const blank = { sku: "", options: optionNames.map(() => ""), archived: false, picture: null, sales: [] };
    const id = Math.min(0, ...rows.map((row) => row.id)) - 1;
    form.editRow(id, { ...blank, price, stock: stock && "0", position: position + 1 });
  }

  return (
    <>
      <div className="scroll">
        <table className="table admin-variants">
          <thead>
            <tr>
              {[...optionNames.keys()].map((index) => (
                <th key={index}>
                  <div className="admin-buttons">
                    <input
                      aria-label={`Name of option ${index + 1}`}
                      placeholder={["Size", "Colour", "Material"][index]}
                      required
                      value={optionNames[index]}
                      onChange={({ target }) => form.edit({ optionNames: optionNames.with(index, target.value) })}
                    />
                    {(optionNames.length > 1 || rows.filter(({ archived }) => !archived).length <= 1) && (
                      <button
                        className="button small"
                        type="button"
                        aria-label={`Remove option ${index + 1}`}
                        onClick={() => changeOptions(form, (texts) => texts.toSpliced(index, 1))}
                      >
                        ×
                      </button>
                    )}
                  </div>
                </th>
              ))}
              {[...COLUMNS.map((name) => FIELD_LABELS[name]), "Picture", "Archived", "Order"].map((label) => (
                <th key={label}>{label}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <VariantRow key={row.id} form={form} row={row} index={index} />
            ))}
          </tbody>
        </table>
      </div>
      <TheirChange form={form} path="optionNames" />
      <p className="row">
        <button className="button small" type="button" onClick={addVariant}>
          Add a variant
        </button>
        <AddOption form={form} />
      </p>
    </>
  );
}

function VariantRow({ form, row, index }: { form: Form; row: Row; index: number }): ReactNode {
  const { id } = row;
  const variant = `variant ${index + 1}`;
  const options = optionValues(form, row);

  function move(to: number): void {
    for (const [position, { id }] of moved(form.rows, index, to).entries()) form.editRow(id, { position });
  }

  return (
    <tr>
      {[...options.keys()].map((option) => (
        <td key={option}>
          <input
            aria-label={`${form.shared.optionNames[option] || `Option ${option + 1}`} of ${variant}`}
            required={!row.archived}
            value={options[option]}
            onChange={({ target }) => form.editRow(id, { options: options.with(option, target.value) })}
          />
          {option === 0 && <TheirChange form={form} path={`${id}.options`} />}
        </td>
      ))}
      {COLUMNS.map((name) => (
        <td key={name}>
          <input
            aria-label={`${FIELD_LABELS[name]} of ${variant}`}
            {...VARIANT_INPUTS[name]}
            {...control(form, `${id}.${name}`, row[name])}
          />
          <TheirChange form={form} path={`${id}.${name}`} />
        </td>
      ))}
      <td>
        <OwnPicture form={form} row={row} which={` of ${variant}`} />
      </td>
      <td>
        <label className="check">
          <input
            type="checkbox"
            aria-label={`Archive ${variant}`}
            checked={row.archived}
            onChange={({ target }) => form.editRow(id, { archived: target.checked })}
          />
        </label>
        <TheirChange form={form} path={`${id}.archived`} />
      </td>
      <td>
        <div className="admin-buttons">
          <MoveButtons what={variant} index={index} count={form.rows.length} onMove={move} />
          {id < 0 && form.rows.length > 1 && (
            <button
              className="button small"
              type="button"
              aria-label={`Remove ${variant}`}
              onClick={() => form.dropRow(id)}
            >
              ×
            </button>
          )}
        </div>
        <TheirChange form={form} path={`${id}.position`} shown="another place" />
      </td>
    </tr>
  );
}
