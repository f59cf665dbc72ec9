import type { ReactNode } from "react";
import type { Skipped } from "@/lib/price-jobs/types";
import { Table } from "../table";
import "./jobs.css";

interface Props {
  label: string;
  remarks: Skipped[];
  total?: number;
}

function subjectOf(remark: Skipped): ReactNode {
  if ("id" in remark) return <a href={`/admin/products/${remark.id}`}>{remark.sku}</a>;
  return (
    <>
      {remark.value || "(empty)"}
      <small>{remark.sheet ? `Row ${remark.row} of ${remark.sheet}` : `Row ${remark.row}`}</small>
    </>
  );
}

/** Skipped products and rows, or a file's faults. */
export function RemarksTable({ remarks, ...table }: Props): ReactNode {
  return (
    <Table
      {...table}
      className="job-rows"
      rows={remarks}
      columns={[
        ["What", subjectOf],
        ["Why", ({ reason }) => reason],
      ]}
    />
  );
}

/** Remarks that need not be read before starting. */
export function FoldedRemarks({ open, ...table }: Required<Props> & { open: boolean }): ReactNode {
  return (
    table.total > 0 && (
      <details open={open}>
        <summary>{`${table.label}: ${table.total}`}</summary>
        <RemarksTable {...table} />
      </details>
    )
  );
}

/** What a job or an import that has started left undone, if anything. */
export function RemarksPanel(table: Required<Props>): ReactNode {
  return (
    table.total > 0 && (
      <section className="panel stack">
        <h2>{table.label}</h2>
        <RemarksTable {...table} />
      </section>
    )
  );
}
