"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice, Scripted, useAction, useAdminPoll } from "@/components/admin/action";
import type { ListedImport } from "@/lib/import/types";
import { formatNumber } from "@/lib/platform/i18n/format";
import { countOf } from "@/lib/price-jobs/describe";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { ImportBadge } from "../jobs/status-badge";

type Progress = Pick<ListedImport, "id" | "status" | "total" | "done" | "undoneBy" | "canUndo">;

const QUESTION = "Put back what this import changed, and remove the products that it created? Later edits stay.";

/** The page is loaded again once the import has ended, to show how it ended and what became of its pictures. */
export function ImportProgress(initial: Progress): ReactNode {
  const { id, status, total, undoneBy, canUndo } = initial;
  const [done, setDone] = useState(initial.done);
  const path = `/api/admin/imports/${id}`;
  const pollError = useAdminPoll<Progress>(path, status === "running" ? 500 : null, (latest) =>
    latest.status === "running" ? setDone(latest.done) : location.reload(),
  );
  const { run, busy, error } = useAction();

  async function undo(): Promise<void> {
    if (!confirm(QUESTION)) return;
    await callAdmin(`${path}/undo`, { method: "POST" });
    location.reload();
    // The button stays disabled until the new page has come.
    await new Promise(() => {});
  }

  return (
    <>
      <div className="row spread">
        <p className="row" role="status">
          <ImportBadge {...initial} />
          {formatNumber(done, "en")} of {countOf(total, "variant")} {undoneBy && "checked"}
        </p>
        {canUndo && (
          <Scripted busy={busy}>
            <Button kind="danger" onClick={() => run(undo)}>
              {undoneBy ? "Undo the rest" : "Undo"}
            </Button>
          </Scripted>
        )}
      </div>
      <progress aria-label="Variants done" max={total || 1} value={total ? done : 1} />
      <ErrorNotice error={error ?? pollError} />
    </>
  );
}
