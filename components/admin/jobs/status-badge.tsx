import type { ReactNode } from "react";
import type { Job, Status } from "@/lib/admin/jobs/types";

type Shown = Pick<Job, "status" | "sale" | "undoneBy" | "partlyUndone">;
type Look = [label: string, tone: string];

const LOOKS: Record<Status, Look> = {
  scheduled: ["Scheduled", "info"],
  running: ["Running", "warn"],
  done: ["Done", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", ""],
};

function lookOf({ status, sale, undoneBy, partlyUndone }: Shown): Look {
  if (partlyUndone) return ["Partly undone", "warn"];
  if (undoneBy) return ["Undone", ""];
  if (status === "done" && sale === "live") return ["Sale is on", "good"];
  if (status === "done" && sale === "ended") return ["Sale has ended", ""];
  return LOOKS[status];
}

export function StatusBadge({ job }: { job: Shown }): ReactNode {
  const [label, tone] = lookOf(job);
  return <span className={`badge ${tone}`}>{label}</span>;
}
