import type { ReactNode } from "react";
import { StatusBadge } from "@/components/admin/jobs/status-badge";
import { describeCounts } from "@/lib/import/describe";
import type { CatalogImport } from "@/lib/import/types";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { type Column, Table } from "../table";

type Listed = Omit<CatalogImport, "skipped">;

export function ImportHistory({ imports, timeZone }: { imports: Listed[]; timeZone: string }): ReactNode {
  const columns: Column<Listed>[] = [
    ["File", ({ id, name }) => <a href={`/admin/imports/${id}`}>{name || `Import ${id}`}</a>, "free-text"],
    ["Status", (one) => <StatusBadge job={one} />],
    ["Variants", describeCounts],
    ["Started", ({ createdAt }) => formatDateTime(createdAt, "en", timeZone), "number"],
  ];
  return <Table label="The latest imports, newest first" className="panel" rows={imports} columns={columns} />;
}
