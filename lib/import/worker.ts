import { and, eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { analyzeCatalog } from "@/lib/admin/analyze";
import type { Stores } from "@/lib/platform/stores";
import { lockJob, type Queue } from "@/lib/platform/worker";
import { applyBatch } from "./apply";
import { catalogImportBatches, catalogImports } from "./schema";
import { Batch } from "./types";

const isRunning = eq(catalogImports.status, "running");
const whileRunning = (id: number) => and(eq(catalogImports.id, id), isRunning);

/** Applies the import's next batch, and returns its number. It is "finished" if none is left, and "taken" while another origin has it. */
async function applyNext(tx: Transaction, id: number): Promise<number | "finished" | "taken"> {
  if (!(await lockJob(tx, "catalog_imports", id))) return "taken";
  const [next] = await tx<{ number: number; variants: number; changes: string }[]>`
    DELETE FROM catalog_import_batches
    WHERE import_id = ${id} AND number = (SELECT min(number) FROM catalog_import_batches WHERE import_id = ${id})
    RETURNING number, variants, changes`;
  if (!next) return "finished";
  // The previous build may have planned it, with fewer kinds of change.
  await applyBatch(tx, { ...new Batch(), ...JSON.parse(next.changes) });
  await orm(tx)
    .update(catalogImports)
    .set({ done: expr`${catalogImports.done} + ${next.variants}` })
    .where(whileRunning(id));
  return next.number;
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
      const step = await write((tx) => applyNext(tx, id));
      // `write` has waited for the caches, so no request can see what a finished import replaced.
      if (step === "finished") await orm(writer).update(catalogImports).set({ status: "done" }).where(whileRunning(id));
      if (typeof step === "number") await analyzeCatalog(writer);
      return step !== "taken";
    },
    async fail(id, error) {
      await orm(writer).update(catalogImports).set({ status: "failed", error }).where(whileRunning(id));
      await orm(writer).delete(catalogImportBatches).where(eq(catalogImportBatches.importId, id));
    },
  };
}
