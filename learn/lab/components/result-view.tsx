import type { ReactNode } from "react";
import { type Column, Table } from "@/components/admin/table";
import { commandFor, type ExperimentName } from "../model/catalogue";
import { figure } from "../model/format";
import type { Table as Figures, Result } from "../model/result";
import { ChartView } from "./chart-view";

export function ResultView({ name, result }: { name: ExperimentName; result: Result }): ReactNode {
  return (
    <>
      {result.warning && <p className="notice warn">{result.warning}</p>}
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

function TableView({ title, columns, rows }: Figures & { title: string }): ReactNode {
  const shown = columns.map(
    (name, at): Column<Figures["rows"][number]> => [
      name,
      (row) => figure(row[at] ?? ""),
      at > 0 ? "number" : undefined,
    ],
  );
  return <Table label={`${title}: figures`} rows={rows} columns={shown} />;
}
