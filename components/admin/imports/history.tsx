import type { ReactNode } from "react";
import { StatusBadge } from "@/components/admin/jobs/status-badge";
import { describeCounts } from "@/lib/import/describe";
import type { ListedImport } from "@/lib/import/types";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { type Column, Table } from "../table";

export function ImportBadge({
  status,
  undoneBy,
  canUndo,
}: Pick<ListedImport, "status" | "undoneBy" | "canUndo">): ReactNode {
  if (!undoneBy || status === "failed") return <StatusBadge job={{ status }} />;
  if (status === "running") return <span className="badge warn">Undoing</span>;
  return canUndo ? <span className="badge warn">Partly undone</span> : <span className="badge">Undone</span>;
}

export function ImportHistory({ imports, timeZone }: { imports: ListedImport[]; timeZone: string }): ReactNode {
  const columns: Column<ListedImport>[] = [
    ["File", ({ id, name }) => <a href={`/admin/imports/${id}`}>{name || `Import ${id}`}</a>, "free-text"],
    ["Status", (one) => <ImportBadge {...one} />],
    ["Variants", describeCounts],
    ["Started", ({ createdAt }) => formatDateTime(createdAt, "en", timeZone), "number"],
  ];
  return <Table label="The latest imports, newest first" className="panel" rows={imports} columns={columns} />;
}
