import type { ReactNode } from "react";
import { describeCounts, REMARK_TITLES } from "@/lib/import/describe";
import type { ImportPreview } from "@/lib/import/types";
import { countOf } from "@/lib/price-jobs/describe";
import { FoldedRemarks, RemarksTable } from "../jobs/remarks-table";
import { OVERWRITE, PreviewHeading, StartButton } from "../preview";
import { ChangesTable } from "./changes-table";

interface Props {
  preview: ImportPreview;
  busy: boolean;
  onStart(): void;
}

export function PreviewPanel({ preview, busy, onStart }: Props): ReactNode {
  const { created, updated, skipped, skippedCount, clashes, clashCount, stale, staleCount, unusedColumns, examples } =
    preview;
  const total = created + updated;

  return (
    <>
      <PreviewHeading>{total > 0 ? `${countOf(total, "variant")} to import` : "Nothing to change"}</PreviewHeading>
      <p>{describeCounts(preview)}.</p>
      {unusedColumns.length > 0 && (
        <details open={unusedColumns.length <= 5}>
          <summary>Columns that are not used: {unusedColumns.length}</summary>
          <p className="free-text">{unusedColumns.join(", ")}</p>
        </details>
      )}
      {clashCount > 0 && (
        <>
          <p className="notice warn">Some of what you edited has also changed in the shop since the export.</p>
          <RemarksTable label={REMARK_TITLES.clashes} remarks={clashes} total={clashCount} />
        </>
      )}
      <FoldedRemarks label={REMARK_TITLES.skipped} remarks={skipped} total={skippedCount} open={skippedCount <= 10} />
      <FoldedRemarks label={REMARK_TITLES.stale} remarks={stale} total={staleCount} open={total === 0} />
      {total > 0 && (
        <>
          <ChangesTable variants={examples} total={total} />
          <StartButton
            label={busy ? "Starting…" : "Start the import"}
            consents={[clashCount > 0 && OVERWRITE]}
            busy={busy}
            onStart={onStart}
          />
        </>
      )}
    </>
  );
}
