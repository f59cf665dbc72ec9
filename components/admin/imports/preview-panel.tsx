import { type ReactNode, useEffect, useRef, useState } from "react";
import { OverwriteCheck } from "@/components/admin/jobs/overwrite-check";
import { RemarksTable } from "@/components/admin/jobs/remarks-table";
import { describeCounts, REMARK_TITLES } from "@/lib/import/describe";
import type { ImportPreview } from "@/lib/import/types";
import { countOf } from "@/lib/price-jobs/describe";
import { ChangesTable } from "./changes-table";

interface Props {
  preview: ImportPreview;
  busy: boolean;
  onStart(overwrite: boolean): void;
}

export function PreviewPanel({ preview, busy, onStart }: Props): ReactNode {
  const { created, updated, skipped, skippedCount, clashes, clashCount, stale, staleCount, unusedColumns, examples } =
    preview;
  const [overwrite, setOverwrite] = useState(false);
  const total = created + updated;
  const heading = useRef<HTMLHeadingElement>(null);
  // Focus scrolls a phone to the preview, and has a screen reader announce it.
  useEffect(() => heading.current?.focus(), []);

  return (
    <>
      <h2 ref={heading} tabIndex={-1}>
        {total > 0 ? `${countOf(total, "variant")} to import` : "Nothing to change"}
      </h2>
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
      {skippedCount > 0 && (
        <details open={skippedCount <= 10}>
          <summary>
            {REMARK_TITLES.skipped}: {skippedCount}
          </summary>
          <RemarksTable label={REMARK_TITLES.skipped} remarks={skipped} total={skippedCount} />
        </details>
      )}
      {staleCount > 0 && (
        <details open={total === 0}>
          <summary>
            {REMARK_TITLES.stale}: {staleCount}
          </summary>
          <RemarksTable label={REMARK_TITLES.stale} remarks={stale} total={staleCount} />
        </details>
      )}
      {total > 0 && (
        <>
          <ChangesTable variants={examples} total={total} />
          {clashCount > 0 && <OverwriteCheck checked={overwrite} onChange={setOverwrite} />}
          <button
            className="button primary"
            type="button"
            disabled={busy || (clashCount > 0 && !overwrite)}
            onClick={() => onStart(overwrite)}
          >
            {busy ? "Starting…" : "Start the import"}
          </button>
        </>
      )}
    </>
  );
}
