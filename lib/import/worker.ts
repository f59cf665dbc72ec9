import { loop, type Worker } from "@cho-pho/cache/util";
import { and, eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { analyzeCatalog } from "@/lib/admin/analyze";
import { rootCause } from "@/lib/platform/http/failure";
import type { Log } from "@/lib/platform/log";
import type { Stores } from "@/lib/platform/stores";
import { HOPELESS } from "@/lib/price-jobs/worker";
import { applyBatch } from "./apply";
import { catalogImportBatches, catalogImports } from "./schema";
import { Batch } from "./types";

const POLL_MS = 500;

const isRunning = eq(catalogImports.status, "running");

/** Applies the import's next batch, and returns its number. It is "finished" if none is left, and "taken" while another origin has it. */
async function applyNext(tx: Transaction, id: number): Promise<number | "finished" | "taken"> {
  const mine = and(eq(catalogImports.id, id), isRunning);
  const [locked] = await orm(tx)
    .select({ id: catalogImports.id })
    .from(catalogImports)
    .where(mine)
    .for("no key update", { skipLocked: true });
  if (!locked) return "taken";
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
    .where(mine);
  return next.number;
}

/** Moves the running import on by one batch, and says whether it did. An outage throws, and the loop tries again. */
export async function advanceImport(stores: Stores, log: Log): Promise<boolean> {
  const [running] = await orm(stores.sql)
    .select({ id: catalogImports.id })
    .from(catalogImports)
    .where(isRunning)
    .limit(1);
  if (!running) return false;
  const { id } = running;
  const mine = and(eq(catalogImports.id, id), isRunning);
  try {
    const step = await stores.write((tx) => applyNext(tx, id));
    // `write` has waited for the caches, so no request can see what a finished import replaced.
    if (step === "finished") await orm(stores.writer).update(catalogImports).set({ status: "done" }).where(mine);
    if (typeof step === "number") await analyzeCatalog(stores.writer);
    return step !== "taken";
  } catch (error) {
    const { code, message } = rootCause(error);
    if (!HOPELESS.test(String(code))) throw error;
    log.warn({ import: id, err: error }, "import failed");
    await orm(stores.writer).update(catalogImports).set({ status: "failed", error: message }).where(mine);
    await orm(stores.writer).delete(catalogImportBatches).where(eq(catalogImportBatches.importId, id));
    return true;
  }
}

/** Every origin runs this. A killed origin's lock goes with its connection, and another goes on. */
export function startImportWorker(stores: Stores, log: Log): Worker {
  return loop(log, "catalogue imports", POLL_MS, () => advanceImport(stores, log));
}
