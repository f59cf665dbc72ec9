import { setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { connect, type Transaction } from "@/db/client";
import { onlyRow, orm } from "@/db/orm";
import { Problem } from "@/lib/platform/http/problem";
import { countOf } from "@/lib/price-jobs/describe";
import { describePlace, excerpt, Report } from "@/lib/spreadsheets/report";
import { readCatalogFile } from "./formats/read";
import { planImport } from "./plan";
import { takeTurn } from "./queries";
import { catalogImportBatches, catalogImports } from "./schema";
import type { ImportOptions, ImportPreview, Item, PreparedImport } from "./types";

/** Well within the minute that an edge waits for an answer. */
const PATIENCE_MS = 30_000;

async function awaitTurn(tx: Transaction): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(100)) {
    if (await takeTurn(tx)) return;
  }
  throw new Problem(409, "Another import is still running. Nothing was applied. Try again when it is done.");
}

function refuseClashes(preview: ImportPreview): void {
  const [clash] = preview.clashes;
  if (!clash) return;
  const example = `“${clash.value}” in ${describePlace(clash)} ${clash.reason}`;
  const advice = "Export again, or allow it with overwrite=1 or --overwrite.";
  const values = countOf(preview.clashCount, "newer value");
  throw new Problem(409, `The file would overwrite ${values}: ${example}. Nothing was applied. ${advice}`, { preview });
}

/** One transaction stores the whole plan, so a bad row anywhere leaves nothing behind. */
async function storePlan(
  tx: Transaction,
  items: Item[],
  report: Report,
  { name = "", createdBy, overwrite }: ImportOptions,
): Promise<PreparedImport> {
  await awaitTurn(tx);
  const { id } = onlyRow(
    await orm(tx)
      .insert(catalogImports)
      .values({ name: excerpt(name), createdBy, status: "running" })
      .returning(),
  );
  const preview = await planImport(tx, items, report, (number, variants, batch) =>
    orm(tx)
      .insert(catalogImportBatches)
      .values({ importId: id, number, variants, changes: JSON.stringify(batch) }),
  );
  if (!overwrite) refuseClashes(preview);
  const { created, updated, unchanged, skipped, skippedCount } = preview;
  const progress = {
    total: created + updated + unchanged,
    done: unchanged,
    status: created + updated > 0 ? ("running" as const) : ("done" as const),
  };
  await orm(tx)
    .update(catalogImports)
    .set({ created, updated, unchanged, skipped, skippedCount, ...progress })
    .where(eq(catalogImports.id, id));
  return { ...preview, id };
}

/** Reads a catalogue and plans its import, which the worker then applies. It runs in the upload reader's child process. */
export async function prepareImport(file: Buffer, options: ImportOptions): Promise<PreparedImport> {
  if (file.length === 0) throw new Problem(400, "The request has no body. Send the catalogue file as the body.");
  const report = new Report();
  const items = await readCatalogFile(file, options.timeZone, report);
  const sql = connect(options.databaseUrl, { max: 1, query_timeout: 60 });
  try {
    return await sql.begin(async (tx) => {
      // A frozen process must not keep every later import waiting.
      await tx`SET LOCAL idle_in_transaction_session_timeout = '60s'`;
      return options.dryRun ? planImport(tx, items, report) : storePlan(tx, items, report, options);
    });
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(503, `The import could not be planned: ${(error as Error).message}. Nothing was applied.`);
  } finally {
    await sql.end({ timeout: 1 });
  }
}
