import type { ReactNode } from "react";
import type { ExperimentName } from "../model/catalogue";
import { commandFor } from "../model/flags";
import { figure } from "../model/format";
import type { Result, Table } from "../model/result";
import { ChartView } from "./chart-view";

export function ResultView({ name, result }: { name: ExperimentName; result: Result }): ReactNode {
  return (
    <>
      {result.sections.map(({ title, note, charts, table }) => (
        <section key={title} className="stack lab-section">
          <h2>{title}</h2>
          <p className="muted">{note}</p>
          <div className="lab-grid">
            {charts.map((chart) => (
              <div key={chart.title} className="panel">
                <ChartView chart={chart} />
              </div>
            ))}
          </div>
          {table && <TableView title={title} {...table} />}
        </section>
      ))}
      <section className="stack lab-section">
        <h2>What happened</h2>
        <p>{result.paragraph}</p>
        <p className="muted small">
          It took {figure(result.seconds)} s. In a terminal, in the shop's folder:{" "}
          <code>npx cho-pho {commandFor(name, result.parameters).join(" ")}</code>
        </p>
      </section>
    </>
  );
}

function TableView({ title, columns, rows }: Table & { title: string }): ReactNode {
  const align = (column: number): string | undefined => (column > 0 ? "number" : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: on a phone it scrolls, and the keyboard must reach it
    <section className="scroll" aria-label={`${title}: figures`} tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {columns.map((name, column) => (
              <th key={name} scope="col" className={align(column)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row[0]}>
              {row.map((cell, column) => (
                <td key={columns[column]} className={align(column)}>
                  {figure(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
