import type { ReactNode } from "react";
import { StatusBadge } from "@/components/admin/jobs/status-badge";
import { describeCounts } from "@/lib/import/describe";
import type { CatalogImport } from "@/lib/import/types";
import { formatDateTime } from "@/lib/platform/i18n/format";

export function ImportHistory({
  imports,
  timeZone,
}: {
  imports: Omit<CatalogImport, "skipped">[];
  timeZone: string;
}): ReactNode {
  return (
    <div className="panel scroll">
      <table className="table">
        <caption className="visually-hidden">The latest imports, newest first</caption>
        <thead>
          <tr>
            <th>File</th>
            <th>Status</th>
            <th>Variants</th>
            <th className="number">Started</th>
          </tr>
        </thead>
        <tbody>
          {imports.map((one) => (
            <tr key={one.id}>
              <td className="free-text">
                <a href={`/admin/imports/${one.id}`}>{one.name || `Import ${one.id}`}</a>
              </td>
              <td>
                <StatusBadge job={one} />
              </td>
              <td>{describeCounts(one)}</td>
              <td className="number">{formatDateTime(one.createdAt, "en", timeZone)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
