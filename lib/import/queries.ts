import { desc, eq, getTableColumns } from "drizzle-orm";
import type { Sql } from "@/db/client";
import { orm } from "@/db/orm";
import { Problem } from "@/lib/platform/http/problem";
import { catalogImports } from "./schema";
import type { CatalogImport } from "./types";

export async function getImport(sql: Sql, id: number): Promise<CatalogImport> {
  const [found] = await orm(sql).select().from(catalogImports).where(eq(catalogImports.id, id));
  if (!found) throw new Problem(404, `There is no import ${id}.`);
  return found;
}

export function latestImports(sql: Sql): Promise<Omit<CatalogImport, "skipped">[]> {
  const { skipped: _, ...columns } = getTableColumns(catalogImports);
  return orm(sql).select(columns).from(catalogImports).orderBy(desc(catalogImports.id)).limit(20);
}
