import type { ReactNode } from "react";
import { Button, Options } from "../controls";
import { FieldProblem, Input } from "../form/fields";
import { type Column, Table } from "../table";
import type { Row } from "./product-draft";
import type { ProductState } from "./use-product-form";

const nameOf = ({ options, sku }: Row): string => options.filter(Boolean).join(" / ") || sku;

/** The sales that are on or still to come, whether a job, an import or this form made them. */
export function Sales({ form, timeZone }: { form: ProductState; timeZone: string }): ReactNode {
  const { rows } = form;
  const onSale = rows.filter(({ sales }) => sales.length > 0);
  const sales = onSale.flatMap((row) =>
    row.sales.map((sale, at) => ({
      ...sale,
      of: nameOf(row),
      path: `${row.id}.sales.${at}`,
      which: `sale ${at + 1}${rows.length > 1 ? `, ${nameOf(row)}` : ""}`,
      end: () => form.set(`${row.id}.sales`, row.sales.toSpliced(at, 1)),
    })),
  );
  type Listed = (typeof sales)[number];

  function add(place: number): void {
    const { id, sales } = rows[place] as Row;
    form.set(`${id}.sales`, [...sales, { price: "", startsAt: null, endsAt: null }]);
  }
  function endAll(): void {
    for (const { id } of onSale) form.set(`${id}.sales`, []);
  }

  const price = ({ path, which }: Listed): ReactNode => (
    <Input name={`${path}.price`} aria-label={`Sale price (${which})`} inputMode="decimal" required />
  );
  // A stored time has seconds and an offset too, and keeps them until it is edited.
  const time = (title: string, edge: "startsAt" | "endsAt"): Column<Listed> => [
    title,
    ({ path, which, [edge]: moment }) => (
      <Input
        name={`${path}.${edge}`}
        aria-label={`${title} (${which})`}
        type="datetime-local"
        value={moment?.slice(0, 16) ?? ""}
      />
    ),
  ];
  // The next sale moves into this row, where the second click of a double click would land.
  const endButton = ({ which, end }: Listed): ReactNode => (
    <Button aria-label={`End ${which}`} onClick={({ detail }) => detail <= 1 && end()}>
      End
    </Button>
  );

  return (
    <section className="panel stack">
      <h2>Sales</h2>
      {sales.length > 0 && (
        <>
          <p className="muted small">
            Shoppers pay the lowest price in force. Times are in {timeZone.replaceAll("_", " ")} time. An empty start is
            now, and an empty end is never.
          </p>
          <Table
            label="Sales"
            className="admin-variants"
            rows={sales}
            columns={[
              ["Of", ({ of }) => of],
              ["Sale price", price],
              time("Start", "startsAt"),
              time("End", "endsAt"),
              ["", endButton],
            ]}
          />
        </>
      )}
      {rows.map(({ id }) => (
        <FieldProblem key={id} name={`${id}.sales`} theirs="other sales, which a reload shows" />
      ))}
      <p className="row">
        {rows.length === 1 ? (
          <Button onClick={() => add(0)}>Add a sale</Button>
        ) : (
          <select aria-label="Add a sale" value="" onChange={({ target }) => add(Number(target.value))}>
            <Options placeholder="Add a sale of…" options={rows.map((row, place) => [place, nameOf(row)])} />
          </select>
        )}
        {onSale.length > 1 && <Button onClick={endAll}>End all of them</Button>}
      </p>
    </section>
  );
}
