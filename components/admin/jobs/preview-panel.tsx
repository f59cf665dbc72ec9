import type { ReactNode } from "react";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { countOf } from "@/lib/price-jobs/describe";
import type { Preview, Serialized } from "@/lib/price-jobs/types";
import { Button } from "../controls";
import { OVERWRITE, PreviewHeading, StartButton } from "../preview";
import { ChangesTable } from "./changes-table";
import { FoldedRemarks, RemarksTable } from "./remarks-table";

interface Props {
  preview: Serialized<Preview>;
  timeZone: string;
  busy: boolean;
  onMore(): void;
  onStart(): void;
}

export function PreviewPanel({ preview, timeZone, busy, onMore, onStart }: Props): ReactNode {
  const { description, startsAt, total, changes, drastic, skipped, skippedCount, unchanged, warnings } = preview;
  const { covered, changeCount, clashes, clashCount, outdated, outdatedCount, unusedColumns } = preview;

  return (
    <>
      <PreviewHeading>{total > 0 ? `${countOf(total, "product")} will change` : "Nothing to change"}</PreviewHeading>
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
      <FoldedRemarks label="Skipped" remarks={skipped} total={skippedCount} open={skippedCount <= 5} />
      {total > 0 && <ChangesTable label="Before and after" changes={changes} total={changeCount} timeZone={timeZone} />}
      {changes.length < changeCount && (
        <Button disabled={busy} onClick={onMore}>
          Show more
        </Button>
      )}
      {(startsAt ? covered : total) > 0 && (
        <StartButton
          label={startsAt ? "Schedule the job" : "Start the job"}
          consents={[drastic.length > 0 && "I mean to change prices by more than half", clashCount > 0 && OVERWRITE]}
          busy={busy}
          onStart={onStart}
        />
      )}
    </>
  );
}
