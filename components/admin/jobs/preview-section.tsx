import type { ReactNode } from "react";
import { ErrorNotice } from "@/components/admin/action";
import { ApiError } from "@/components/admin/call";
import { EmptyState } from "@/components/empty-state";
import type { Remark } from "@/lib/spreadsheets/report";
import { RemarksTable } from "./remarks-table";

interface Props {
  busy: boolean;
  error: Error | null;
  /** What it says while the preview is being made, and what it promises before that. */
  working: string;
  promise: string;
  /** The preview, once there is one. */
  children: ReactNode;
}

/** The half of an editor that shows what a job or an import would do, or why it was refused. */
export function PreviewSection({ busy, error, working, promise, children }: Props): ReactNode {
  const isFaulty = error instanceof ApiError && error.problem.status === 422;
  const faults = isFaulty ? (error.problem.errors as Remark[] | undefined) : undefined;
  return (
    <section className="panel stack" aria-label="Preview" aria-busy={busy}>
      <ErrorNotice error={error} />
      {faults && faults.length > 1 && <RemarksTable label="Faults" remarks={faults} />}
      {children}
      {!children && !error && (
        <EmptyState title={busy ? working : "A preview comes first"}>
          <p>{promise}</p>
        </EmptyState>
      )}
    </section>
  );
}
