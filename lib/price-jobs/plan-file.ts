import type { Sql } from "@/db/client";
import { slices } from "@/lib/platform/slices";
import { OPEN_END } from "@/lib/pricing/moments";
import { excerpt, Report } from "@/lib/spreadsheets/report";
import { editExportedSale, keepEdits, priceClash } from "./export-edits";
import { type Match, matchEntries } from "./match-entries";
import { findOutdated } from "./outdated-cells";
import { saleChanges, unfinishedSales } from "./plan-sales";
import type { Timing } from "./request";
import type { Change, Clash, Plan } from "./types";
import type { PriceFile } from "./upload";

const ONLY_EDITS =
  "Only the cells that were edited in an export change anything. To apply all of its rows, delete its “As exported” column.";

/** With an end time, a file's prices are sale prices, and list prices stay. */
function asSale({ entry, product }: Match, { startsAt, endsAt }: Timing & { endsAt: Date }, report: Report): Change[] {
  const { id, sku, name, price } = product;
  const to = entry.price ?? price;
  if (entry.sale) {
    report.fault(entry, entry.key, "has a sale of its own, and so has the job; leave out one of the two");
  } else if (to < price) {
    return [{ id, sku, name, from: price, to, kind: "sale", startsAt, endsAt }];
  } else if (to > price) {
    report.skip(entry, entry.key, "would be dearer than its list price");
  }
  return [];
}

function asListPrice({ entry, product }: Match, { startsAt }: Timing): Change[] {
  const { id, sku, name, price } = product;
  // A scheduled file also sets the prices that match today, because they may move before it runs. An export does not,
  // because it must overwrite no newer price.
  const mayMove = startsAt && !entry.baseline;
  if (entry.price === null || (entry.price === price && !mayMove)) return [];
  return [{ id, sku, name, from: price, to: entry.price, kind: "price" }];
}

/** Plans a price file, or refuses it whole. */
export async function planFile(
  sql: Sql,
  file: PriceFile,
  name: string,
  timing: Timing,
  timeZone: string,
): Promise<Plan> {
  const { startsAt, endsAt, now } = timing;
  const { entries } = file;
  // A file can be planned twice, and each plan adds remarks of its own.
  const report = new Report(file.remarks);
  // Unedited rows need no match, so a product that was renamed or deleted since is no fault.
  const edited = entries.flatMap((entry) => keepEdits(entry) ?? []);
  const matches = await matchEntries(sql, edited, report);
  const stored = await unfinishedSales(
    sql,
    matches.flatMap(({ entry, product }) => (entry.sale === undefined ? [] : product.id)),
  );
  const outdated = await findOutdated(sql, entries, now);
  const from = startsAt?.getTime() ?? now;
  const clashes: Clash[] = [];

  function changesOf(match: Match): Change[] {
    const { id, sku } = match.product;
    const { baseline, price, sale } = match.entry;
    const sales = stored.get(id) ?? [];
    if (!baseline) {
      if (endsAt) return asSale(match, { ...timing, endsAt }, report);
      return [...asListPrice(match, timing), ...saleChanges(match, sales, from, report)];
    }
    // A sale price that was typed into an export with no end takes the job's.
    const takesJobEnd =
      endsAt && price === null && sale && +sale.endsAt === +OPEN_END && Number(sale.startsAt) < +endsAt;
    const row = takesJobEnd ? { ...match, entry: { ...match.entry, sale: { ...sale, endsAt } } } : match;
    const prices = endsAt && !takesJobEnd ? asSale(row, { ...timing, endsAt }, report) : asListPrice(row, timing);
    const saleEdit = editExportedSale(row, baseline, sales, { from, now, timeZone, report });
    const reasons = [prices.length > 0 && priceClash(match), saleEdit.clash].filter(Boolean);
    if (reasons.length > 0) clashes.push({ id, sku, reason: reasons.join(". It ") });
    return [...prices, ...saleEdit.changes];
  }

  const changes: Change[] = [];
  let unchanged = entries.length - edited.length - [...outdated.keys()].filter((entry) => !keepEdits(entry)).length;
  for await (const slice of slices(matches)) {
    for (const match of slice) {
      const found = changesOf(match);
      if (found.length === 0) unchanged++;
      changes.push(...found);
    }
  }
  report.refuseIfFaulty();
  const isExport = entries.some(({ baseline }) => baseline);
  return {
    description: `${endsAt ? "Sale: " : ""}Price file ${excerpt(name)}`.trim(),
    startsAt,
    changes,
    skipped: report.skipped,
    unusedColumns: [...report.unusedColumns],
    unchanged,
    clashes,
    outdated: [...outdated.values()],
    pinned: isExport,
    warnings: isExport && changes.length === 0 ? [ONLY_EDITS] : [],
  };
}
