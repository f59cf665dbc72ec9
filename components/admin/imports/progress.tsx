"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice } from "@/components/admin/action";
import { callAdmin } from "@/components/admin/call";
import { StatusBadge } from "@/components/admin/jobs/status-badge";
import { usePoll } from "@/components/use-poll";
import type { CatalogImport } from "@/lib/import/types";
import { formatNumber } from "@/lib/platform/i18n/format";
import { countOf } from "@/lib/price-jobs/describe";

type Progress = Pick<CatalogImport, "id" | "status" | "total" | "done">;

/** The page is loaded again once the import has ended, to show how it ended and what became of its pictures. */
export function ImportProgress({ id, status, total, ...initial }: Progress): ReactNode {
  const [done, setDone] = useState(initial.done);
  const [error, setError] = useState<Error | null>(null);
  usePoll(status === "running" ? 500 : null, () =>
    callAdmin<Progress>(`/api/admin/imports/${id}`).then((latest) => {
      setDone(latest.done);
      setError(null);
      if (latest.status !== "running") location.reload();
    }, setError),
  );
  return (
    <>
      <p className="row" role="status">
        <StatusBadge job={{ status }} />
        {formatNumber(done, "en")} of {countOf(total, "variant")}
      </p>
      <progress aria-label="Variants done" max={total || 1} value={total ? done : 1} />
      <ErrorNotice error={error} />
    </>
  );
}
