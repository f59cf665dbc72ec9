import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { ImportHistory } from "@/components/admin/imports/history";
import { NewImport } from "@/components/admin/imports/new-import";
import { currentShop } from "@/components/frame/current-shop";
import { latestImports } from "@/lib/import/queries";
import { currency } from "@/lib/pricing/currency";

export const metadata: Metadata = { title: "Import" };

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
      {imports.length > 0 && <ImportHistory imports={imports} timeZone={currentShop().timeZone} />}
    </div>
  );
}
