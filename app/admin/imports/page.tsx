import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { NewImport } from "@/components/admin/imports/new-import";
import { ImportBadge } from "@/components/admin/jobs/status-badge";
import { type Column, Table } from "@/components/admin/table";
import { shopTime } from "@/components/frame/current-shop";
import { describeCounts } from "@/lib/import/describe";
import { latestImports } from "@/lib/import/queries";
import type { ListedImport } from "@/lib/import/types";
import { currency } from "@/lib/pricing/currency";

export const metadata: Metadata = { title: "Import" };

const COLUMNS: Column<ListedImport>[] = [
  ["File", ({ id, name }) => <a href={`/admin/imports/${id}`}>{name || `Import ${id}`}</a>, "free-text"],
  ["Status", (one) => <ImportBadge {...one} />],
  ["Variants", describeCounts],
  ["Started", ({ createdAt }) => shopTime(createdAt, "en"), "number"],
];

export default async function ImportsPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const imports = await latestImports(sql);
  return (
    <div className="stack">
      <div className="row spread">
        <h1>Import a catalogue</h1>
        <a className="button" href="/api/admin/catalog-export">
          Export the catalogue
        </a>
      </div>
      <NewImport currency={currency().code} />
      {imports.length > 0 && (
        <Table label="The latest imports, newest first" className="panel" rows={imports} columns={COLUMNS} />
      )}
    </div>
  );
}
