"use client";

import { type ReactNode, useState } from "react";
import { ErrorNotice, useAdminPoll } from "@/components/admin/action";
import { StatusBadge } from "@/components/admin/jobs/status-badge";
import type { CatalogImport } from "@/lib/import/types";
import { formatNumber } from "@/lib/platform/i18n/format";
import { countOf } from "@/lib/price-jobs/describe";

type Progress = Pick<CatalogImport, "id" | "status" | "total" | "done">;

/** The page is loaded again once the import has ended, to show how it ended and what became of its pictures. */
export function ImportProgress({ id, status, total, ...initial }: Progress): ReactNode {
  const [done, setDone] = useState(initial.done);
  const error = useAdminPoll<Progress>(`/api/admin/imports/${id}`, status === "running" ? 500 : null, (latest) =>
    latest.status === "running" ? setDone(latest.done) : location.reload(),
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
