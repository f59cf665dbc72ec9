import type { ReactNode } from "react";
import { formatNumber } from "@/lib/platform/i18n/format";

/** A `number` is aligned to the end, and `free-text` wraps anywhere. */
export type Column<Row> = [title: string, cell: (row: Row) => ReactNode, kind?: "number" | "free-text"];

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  /** How many there are, if `rows` are only the first. */
  total?: number;
  className?: string;
}

/** A table that scrolls where it does not fit. */
export function Table<Row>({ label, rows, columns, total = 0, className = "" }: Props<Row>): ReactNode {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section className={`scroll ${className}`} aria-label={label} tabIndex={0}>
        <table className="table">
          <thead>
            <tr>
              {columns.map(([title, , kind]) => (
                <th key={title} className={kind}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows.entries()].map(([place, row]) => (
              <tr key={place}>
                {columns.map(([title, cell, kind]) => (
                  <td key={title} className={kind}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {total > rows.length && (
        <p className="muted small">{`The first ${rows.length} of ${formatNumber(total, "en")}.`}</p>
      )}
    </>
  );
}
