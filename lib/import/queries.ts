import { desc, eq, getTableColumns } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { Problem } from "@/lib/platform/http/problem";
import { catalogImports } from "./schema";
import type { CatalogImport, ListedImport } from "./types";

const COLUMNS = {
  ...getTableColumns(catalogImports),
  canUndo: expr<boolean>`status <> 'running' AND EXISTS (SELECT FROM catalog_import_changes WHERE import_id = catalog_imports.id)`,
};

export async function getImport(sql: Queryable, id: number): Promise<CatalogImport> {
  const [found] = await orm(sql).select(COLUMNS).from(catalogImports).where(eq(catalogImports.id, id));
  if (!found) throw new Problem(404, `There is no import ${id}.`);
  return found;
}

export function latestImports(sql: Queryable): Promise<ListedImport[]> {
  const { skipped: _, kept: __, ...columns } = COLUMNS;
  return orm(sql).select(columns).from(catalogImports).orderBy(desc(catalogImports.id)).limit(20);
}

/** A plan is made against the catalogue as it is, so imports and undos take turns. The turn lasts as long as `tx`. */
export async function takeTurn(tx: Transaction): Promise<boolean> {
  const [lock] = await tx`SELECT pg_try_advisory_xact_lock(hashtext('catalog import')) AS taken`;
  return lock?.taken && (await orm(tx).$count(catalogImports, eq(catalogImports.status, "running"))) === 0;
}
