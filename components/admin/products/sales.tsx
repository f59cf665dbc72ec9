import type { ReactNode } from "react";
import { type Form, TheirChange } from "./controls";
import type { Row, SaleDraft } from "./product-draft";

const NEW_SALE: SaleDraft = { price: "", startsAt: null, endsAt: null };
const TIMES = { startsAt: "Start", endsAt: "End" } as const;

const nameOf = ({ options, sku }: Row): string => options.filter(Boolean).join(" / ") || sku;

/** The sales that are on or still to come, whether a job, an import or this form made them. */
export function Sales({ form, timeZone }: { form: Form; timeZone: string }): ReactNode {
  const { rows } = form;
  const onSale = rows.filter(({ sales }) => sales.length > 0);
  const add = (row: Row): void => form.editRow(row.id, { sales: [...row.sales, NEW_SALE] });
  function endAll(): void {
    for (const { id } of onSale) form.editRow(id, { sales: [] });
  }

  return (
    <section className="panel stack">
      <h2>Sales</h2>
      {onSale.length > 0 && (
        <>
          <p className="muted small">
            Shoppers pay the lowest price in force. Times are in {timeZone.replaceAll("_", " ")} time. An empty start is
            now, and an empty end is never.
          </p>
          <div className="scroll">
            <table className="table admin-variants">
              <thead>
                <tr>
                  {["Of", "Sale price", ...Object.values(TIMES)].map((label) => (
                    <th key={label}>{label}</th>
                  ))}
                  <td />
                </tr>
              </thead>
              <tbody>
                {onSale.flatMap((row) =>
                  [...row.sales.keys()].map((at) => <SaleRow key={`${row.id} ${at}`} form={form} row={row} at={at} />),
                )}
              </tbody>
            </table>
          </div>
        </>
      )}
      {rows.map(({ id }) => (
        <TheirChange key={id} form={form} path={`${id}.sales`} shown="other sales, which a reload shows" />
      ))}
      <p className="row">
        {rows.length === 1 ? (
          <button className="button small" type="button" onClick={() => add(rows[0] as Row)}>
            Add a sale
          </button>
        ) : (
          <select aria-label="Add a sale" value="" onChange={({ target }) => add(rows[Number(target.value)] as Row)}>
            <option value="">Add a sale of…</option>
            {rows.map((row, at) => (
              <option key={row.id} value={at}>
                {nameOf(row)}
              </option>
            ))}
          </select>
        )}
        {onSale.length > 1 && (
          <button className="button small" type="button" onClick={endAll}>
            End all of them
          </button>
        )}
      </p>
    </section>
  );
}

function SaleRow({ form, row, at }: { form: Form; row: Row; at: number }): ReactNode {
  const { id, sales } = row;
  const sale = sales[at] as SaleDraft;
  const which = `sale ${at + 1}${form.rows.length > 1 ? `, ${nameOf(row)}` : ""}`;
  const edit = (fields: Partial<SaleDraft>): void =>
    form.editRow(id, { sales: sales.with(at, { ...sale, ...fields }) });
  return (
    <tr>
      <td>{nameOf(row)}</td>
      <td>
        <input
          aria-label={`Sale price (${which})`}
          required
          inputMode="decimal"
          value={sale.price}
          onChange={({ target }) => edit({ price: target.value })}
        />
      </td>
      {(["startsAt", "endsAt"] as const).map((edge) => (
        <td key={edge}>
          <input
            aria-label={`${TIMES[edge]} (${which})`}
            type="datetime-local"
            // A stored time has seconds and an offset too, and keeps them until it is edited.
            value={sale[edge]?.slice(0, 16) ?? ""}
            onChange={({ target }) => edit({ [edge]: target.value || null })}
          />
        </td>
      ))}
      <td>
        <button
          className="button small"
          type="button"
          aria-label={`End ${which}`}
          // The next sale moves into this row, where the second click of a double click would land.
          onClick={({ detail }) => detail <= 1 && form.editRow(id, { sales: sales.toSpliced(at, 1) })}
        >
          End
        </button>
      </td>
    </tr>
  );
}
