import { and, eq } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { analyzeCatalog } from "@/lib/admin/analyze";
import type { Stores } from "@/lib/platform/stores";
import { lockJob, type Queue } from "@/lib/platform/worker";
import { catalogImportBatches, catalogImportChanges, catalogImports } from "./schema";
import { Batch, type CatalogImport } from "./types";
import { applyAndRecord } from "./undo/record";
import { undoNext } from "./undo/run";

const isRunning = eq(catalogImports.status, "running");
const whileRunning = (id: number) => and(eq(catalogImports.id, id), isRunning);

/** Applies the import's next batch, keeps what that changed, and returns its count of variants. */
async function applyNext(tx: Transaction, id: number): Promise<number | undefined> {
  const [next] = await tx<{ number: number; variants: number; changes: string }[]>`
    DELETE FROM catalog_import_batches
    WHERE import_id = ${id} AND number = (SELECT min(number) FROM catalog_import_batches WHERE import_id = ${id})
    RETURNING number, variants, changes`;
  if (!next) return undefined;
  // The previous build may have planned it, with fewer kinds of change.
  const changes = await applyAndRecord(tx, { ...new Batch(), ...JSON.parse(next.changes) });
  await orm(tx)
    .insert(catalogImportChanges)
    .values({ ...next, importId: id, changes: JSON.stringify(changes) });
  return next.variants;
}

/** Takes an import or its undo one batch further. It is "taken" while another origin has it. */
async function advance(tx: Transaction, id: number): Promise<"moved" | "finished" | "taken"> {
  type Locked = Pick<CatalogImport, "undoneBy" | "keptCount">;
  const job = await lockJob<Locked>(tx, "catalog_imports", id, ["undone_by", "kept_count"]);
  if (!job) return "taken";
  const variants = await (job.undoneBy ? undoNext(tx, id, job.keptCount) : applyNext(tx, id));
  if (variants === undefined) return "finished";
  await orm(tx)
    .update(catalogImports)
    .set({ done: expr`${catalogImports.done} + ${variants}` })
    .where(whileRunning(id));
  return "moved";
}

/** An import can be undone for 30 days. One that has been partly undone keeps its few changes. */
export async function sweepImportChanges(sql: Queryable): Promise<void> {
  await sql`
    DELETE FROM catalog_import_changes WHERE NOT due AND import_id IN (
      SELECT id FROM catalog_imports WHERE created_at < now() - interval '30 days' AND undone_by IS NULL
    )`;
}

/** One import runs at a time, a batch after a batch. */
export function importQueue({ sql, writer, write }: Stores): Queue<number> {
  return {
    name: "catalogue imports",
    pollMs: 500,
    concurrency: 1,
    async claim(count) {
      const running = await orm(sql)
        .select({ id: catalogImports.id })
        .from(catalogImports)
        .where(isRunning)
        .limit(count);
      return running.map(({ id }) => id);
    },
    async process(id) {
      const step = await write((tx) => advance(tx, id));
      // `write` has waited for the caches, so no request can see what a finished import replaced.
      if (step === "finished") await orm(writer).update(catalogImports).set({ status: "done" }).where(whileRunning(id));
      if (step === "moved") await analyzeCatalog(writer);
      return step !== "taken";
    },
    async fail(id, error) {
      await orm(writer).update(catalogImports).set({ status: "failed", error }).where(whileRunning(id));
      await orm(writer).delete(catalogImportBatches).where(eq(catalogImportBatches.importId, id));
    },
  };
}
