import { openAsBlob, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FetchStatus } from "@/lib/admin/pictures/status";
import { describeCounts, REMARK_TITLES } from "@/lib/import/describe";
import type { CatalogImport, ImportPreview } from "@/lib/import/types";
import { readSettings } from "@/lib/platform/settings";
import { describePlace, type Remark } from "@/lib/spreadsheets/report";
import { progressBar, step } from "@/lib/system/progress";
import { readStackInfo } from "../stack/data-folder";

interface Shop {
  url: string;
  token: string;
}

interface Options {
  dryRun?: boolean;
  overwrite?: boolean;
  url?: string;
}

const SHOWN_REMARKS = 20;
/** How long the shop may be away, as in a restart, before the command stops watching. */
const PATIENCE_MS = 60_000;

/** The stack that runs on DATA_DIR, unless `url` names another shop. The local stack's token is never sent to `url`. */
function findShop(url: string | undefined): Shop {
  const { DATA_DIR, PUBLIC_URL, ADMIN_TOKEN } = readSettings();
  const local = url ? undefined : readStackInfo(DATA_DIR);
  if (local) return { url: local.edgeUrl, token: local.adminToken };
  if (url && !/^https?:\/\/./.test(url)) throw new Error("--url must start with http:// or https://");
  if (ADMIN_TOKEN) return { url: url ?? PUBLIC_URL, token: ADMIN_TOKEN };
  if (url) throw new Error("set ADMIN_TOKEN to the token of the shop at --url");
  throw new Error(
    `no shop is running on ${resolve(DATA_DIR)}. Run "npm start" in this folder, wait until it is ready, and run this in a second terminal. For a shop elsewhere, give --url and set ADMIN_TOKEN.`,
  );
}

function printRemarks(remarks: Remark[], total = remarks.length, shown = SHOWN_REMARKS): void {
  for (const remark of remarks.slice(0, shown))
    console.log(`  ${describePlace(remark)}: “${remark.value}” ${remark.reason}`);
  if (total > shown) console.log(`  and ${total - shown} more, which /admin/imports lists`);
}

async function call<Answer>(shop: Shop, path: string, body?: Blob): Promise<Answer> {
  const url = new URL(`/api/admin/${path}`, shop.url);
  const init = { method: body ? "POST" : "GET", body, headers: { authorization: `Bearer ${shop.token}` } };
  const response = await fetch(url, { ...init, redirect: "error" }).catch((error) => {
    throw new Error(
      `the shop at ${url.origin} cannot be reached (${error.cause?.message || error.message}). Is it running?`,
    );
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  if (response.status === 401) throw new Error(`the shop at ${url.origin} refuses ADMIN_TOKEN`);
  if (response.status === 422 && answer?.errors?.length > 1)
    printRemarks(answer.errors, answer.errors.length, Infinity);
  throw new Error(answer?.detail ?? `${url.origin} answered ${response.status}, and not as a shop would`);
}

async function watch(shop: Shop, started: CatalogImport): Promise<CatalogImport> {
  const bar = progressBar(started.total);
  let [latest, answeredAt] = [started, performance.now()];
  for (; latest.status === "running"; await sleep(200)) {
    bar.show(latest.done);
    try {
      latest = await call(shop, `imports/${started.id}`);
      answeredAt = performance.now();
    } catch (error) {
      if (performance.now() - answeredAt < PATIENCE_MS) continue;
      throw new Error(`${(error as Error).message} Import ${started.id} goes on by itself once the shop is back.`);
    }
  }
  bar.end(latest.done);
  return latest;
}

export async function run(file: string, { dryRun, overwrite, url }: Options): Promise<void> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file ${resolve(file)}`);
  const shop = findShop(url);
  const query = new URLSearchParams(dryRun ? { dryRun: "1" } : { name: basename(file) });
  if (overwrite) query.set("overwrite", "1");
  const answer = await step(`Reading ${basename(file)}`, async () =>
    call<CatalogImport & ImportPreview>(shop, `imports?${query}`, await openAsBlob(file)),
  );
  const { status, error } = dryRun ? answer : await watch(shop, answer);
  if (status === "failed") throw new Error(`the database refused a batch: ${error}. Run this again to apply the rest.`);
  console.log(`Variants: ${describeCounts(answer)}.${dryRun ? " This was a dry run, so nothing was applied." : ""}`);
  if (answer.unusedColumns.length > 0) console.log(`Columns that are not used: ${answer.unusedColumns.join(", ")}`);
  const lists = [
    [REMARK_TITLES.skipped, answer.skipped, answer.skippedCount],
    [REMARK_TITLES.clashes, answer.clashes, answer.clashCount],
    [REMARK_TITLES.stale, answer.stale, answer.staleCount],
  ] as const;
  for (const [title, remarks, count] of lists) {
    if (!count) continue;
    console.log(`${title}:`);
    printRemarks(remarks, count);
  }
  if (dryRun) return;
  if (answer.created + answer.updated > 0) console.log(`To undo it, run: cho-pho undo-import ${answer.id}`);
  const { waiting, failed } = await call<FetchStatus>(shop, "pictures");
  if (waiting + failed > 0)
    console.log(`Pictures: ${waiting} being fetched, ${failed} failed. See /admin/products/pictures.`);
}

export async function undo(id: string, { url }: Options): Promise<void> {
  const shop = findShop(url);
  const started = await call<CatalogImport>(shop, `imports/${encodeURIComponent(id)}/undo`, new Blob());
  const { status, error, kept, keptCount } = await watch(shop, started);
  if (status === "failed") throw new Error(`the database refused a batch: ${error}. Run this again to undo the rest.`);
  console.log(`Import ${id} is undone${keptCount > 0 ? ", except that:" : "."}`);
  for (const { sku, reason } of kept.slice(0, SHOWN_REMARKS)) console.log(`  ${sku} ${reason}`);
  if (keptCount > SHOWN_REMARKS)
    console.log(`  and ${keptCount - SHOWN_REMARKS} more, which /admin/imports/${id} lists`);
}
