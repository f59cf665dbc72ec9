import type { ReactNode } from "react";
import type { ListedImport } from "@/lib/import/types";
import type { Job, Status } from "@/lib/price-jobs/types";

type JobState = Pick<Job, "status"> & Partial<Pick<Job, "sale" | "undoneBy" | "partlyUndone" | "listPricesStand">>;
type Badge = [label: string, tone: string];

const BADGES: Record<Status, Badge> = {
  scheduled: ["Scheduled", "info"],
  running: ["Running", "warn"],
  done: ["Done", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", ""],
};

function badgeOf({ status, sale, undoneBy, partlyUndone, listPricesStand }: JobState): Badge {
  if (partlyUndone) return ["Partly undone", "warn"];
  if (undoneBy) return ["Undone", ""];
  if (status === "cancelled" && listPricesStand)
    return [`${sale ? "Sale ended" : "Stopped"}, list prices stay`, "warn"];
  if (status === "done" && sale === "live") return ["Sale is on", "good"];
  if (status === "done" && sale === "ended") return ["Sale has ended", ""];
  return BADGES[status];
}

export function StatusBadge({ job }: { job: JobState }): ReactNode {
  const [label, tone] = badgeOf(job);
  return <span className={`badge ${tone}`}>{label}</span>;
}

export function ImportBadge(run: Pick<ListedImport, "status" | "undoneBy" | "canUndo">): ReactNode {
  const { status, undoneBy, canUndo } = run;
  if (!undoneBy || status === "failed") return <StatusBadge job={{ status }} />;
  if (status === "running") return <span className="badge warn">Undoing</span>;
  return canUndo ? <span className="badge warn">Partly undone</span> : <span className="badge">Undone</span>;
}
