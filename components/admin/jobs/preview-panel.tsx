import { type ReactNode, useEffect, useRef, useState } from "react";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { countOf } from "@/lib/price-jobs/describe";
import type { Preview, Serialized } from "@/lib/price-jobs/types";
import { ChangesTable } from "./changes-table";
import { OverwriteCheck } from "./overwrite-check";
import { RemarksTable } from "./remarks-table";

interface Props {
  preview: Serialized<Preview>;
  timeZone: string;
  busy: boolean;
  onMore(): void;
  onStart(): void;
}

export function PreviewPanel({ preview, timeZone, busy, onMore, onStart }: Props): ReactNode {
  const { description, startsAt, total, changes, drastic, skipped, skippedCount, unchanged, warnings } = preview;
  const [accepted, setAccepted] = useState(drastic.length === 0);
  const [overwrite, setOverwrite] = useState(false);
  const { covered, changeCount, clashes, clashCount, outdated, outdatedCount, unusedColumns } = preview;
  const ready = accepted && (overwrite || clashCount === 0);
  const heading = useRef<HTMLHeadingElement>(null);
  // This brings the preview into view on a phone, and has a screen reader announce it.
  useEffect(() => heading.current?.focus(), []);

  return (
    <>
      <h2 ref={heading} tabIndex={-1}>
        {total > 0 ? `${countOf(total, "product")} will change` : "Nothing to change"}
      </h2>
      <p>
        {description}, {startsAt ? `from ${formatDateTime(startsAt, "en", timeZone)}` : "starting now"}.
        {unchanged > 0 && ` Unchanged: ${countOf(unchanged, "row")}.`}
      </p>
      {unusedColumns.length > 0 && <p>Columns that are not used: {unusedColumns.join(", ")}.</p>}
      {warnings.map((warning) => (
        <p key={warning} className="notice warn">
          {warning}
        </p>
      ))}
      {clashCount > 0 && (
        <>
          <p className="notice warn">
            For {countOf(clashCount, "product")}, what you edited has also changed in the shop since the export.
          </p>
          <RemarksTable label="Changed since the export" remarks={clashes} total={clashCount} />
        </>
      )}
      {outdatedCount > 0 && (
        <details open={outdatedCount <= 5}>
          <summary>Changed in the shop since the export, and left alone: {outdatedCount}</summary>
          <p className="muted small">To apply such a row as it stands, empty its “As exported” cell.</p>
          <RemarksTable label="Left alone" remarks={outdated} total={outdatedCount} />
        </details>
      )}
      {drastic.length > 0 && drastic.length < total && (
        <details>
          <summary>Changes of more than half</summary>
          <ChangesTable label="Changes of more than half" changes={drastic} timeZone={timeZone} />
        </details>
      )}
      {skippedCount > 0 && (
        <details open={skippedCount <= 5}>
          <summary>Skipped: {skippedCount}</summary>
          <RemarksTable label="Skipped" remarks={skipped} total={skippedCount} />
        </details>
      )}
      {total > 0 && <ChangesTable label="Before and after" changes={changes} total={changeCount} timeZone={timeZone} />}
      {changes.length < changeCount && (
        <button className="button small" type="button" disabled={busy} onClick={onMore}>
          Show more
        </button>
      )}
      {(startsAt ? covered : total) > 0 && (
        <>
          {drastic.length > 0 && (
            <label className="check">
              <input type="checkbox" checked={accepted} onChange={(event) => setAccepted(event.target.checked)} />I mean
              to change prices by more than half
            </label>
          )}
          {clashCount > 0 && <OverwriteCheck checked={overwrite} onChange={setOverwrite} />}
          <button
            className="button primary"
            type="button"
            disabled={busy || !ready}
            // The second click of a double click must not start a preview that has only just replaced the first.
            onClick={({ detail }) => detail <= 1 && onStart()}
          >
            {startsAt ? "Schedule" : "Start"} the job
          </button>
        </>
      )}
    </>
  );
}
