import type { Report } from "@/lib/spreadsheets/report";
import { compareThreeWay } from "@/lib/spreadsheets/three-way";
import { describePeriod, money } from "./describe";
import type { Baseline } from "./files/baseline";
import type { Entry, FileSale } from "./files/read";
import type { Match } from "./match-entries";
import { isSameSale, replaceWithRowSale, type StoredSale, sameSecond } from "./plan-sales";
import type { Change } from "./types";

export function isSaleUnedited({ sale, baseline }: Entry): boolean {
  return sale && baseline?.sale ? isSameSale(sale, baseline.sale, 0) : sale === baseline?.sale;
}

/** An exported row with only what was edited in it, or null if nothing was. Any other row is returned whole. */
export function keepEdits(entry: Entry): Entry | null {
  const { baseline } = entry;
  if (!baseline) return entry;
  const price = entry.price === baseline.price ? null : entry.price;
  const sale = isSaleUnedited(entry) ? undefined : entry.sale;
  return price === null && sale === undefined ? null : { ...entry, key: baseline.sku, price, sale };
}

/** Says so if an edited price would overwrite one that is newer than the export. */
export function priceClash({ entry: { price, baseline }, product }: Match): string | null {
  if (!baseline || price === null || compareThreeWay(baseline.price, price, product.price) !== "clash") return null;
  return `was exported at ${money(baseline.price)} and is now ${money(product.price)}; the file says ${money(price)}`;
}

const overlap = (a: FileSale, b: FileSale): boolean => Number(a.startsAt) < +b.endsAt && Number(b.startsAt) < +a.endsAt;

/** The edited cells of a sale, and for the others the values of the sale that has taken its place. */
function mergeSale(exported: FileSale, edited: FileSale, newer: FileSale): FileSale {
  const merged = {
    price: edited.price === exported.price ? newer.price : edited.price,
    startsAt: sameSecond(edited.startsAt, exported.startsAt) ? newer.startsAt : edited.startsAt,
    endsAt: sameSecond(edited.endsAt, exported.endsAt) ? newer.endsAt : edited.endsAt,
  };
  return Number(merged.startsAt) < +merged.endsAt ? merged : edited;
}

interface SaleEdit {
  changes: Change[];
  /** Set when the exported sale is gone, or another has come in its place. */
  clash: string | null;
}

/** Replaces or ends the very sale that was exported. If that is gone, the edit falls on the sale now in its period. */
export function editExportedSale(
  { entry, product }: Match,
  { sale: exported }: Baseline,
  stored: StoredSale[],
  { from, now, timeZone, report }: { from: number; now: number; timeZone: string; report: Report },
): SaleEdit {
  const edited = entry.sale;
  if (edited === undefined) return { changes: [], clash: null };
  const original = stored.find((sale) => exported && isSameSale(sale, exported, now));
  const unfinished = [exported, edited].filter((sale): sale is FileSale => sale !== null && +sale.endsAt > now);
  const newer = original ? undefined : stored.find((sale) => unfinished.some((other) => overlap(sale, other)));
  const wasReplaced = exported && newer && +exported.endsAt > now;
  const wanted = edited && wasReplaced ? mergeSale(exported, edited, newer) : edited;

  const existing = stored.find((sale) => wanted && isSameSale(sale, wanted, from));
  const target = existing ? original : (original ?? newer);
  const replaced = target && target !== existing ? [target] : [];
  const row = { entry: { ...entry, sale: existing ? null : wanted }, product };
  const changes = replaceWithRowSale(row, replaced, from, report);

  if (original || changes.length === 0) return { changes, clash: null };
  if (!newer)
    return { changes, clash: exported && "has had its sale ended since the export; the file starts it again" };
  const period = describePeriod(newer.startsAt, newer.endsAt, timeZone);
  return {
    changes,
    clash: `now has a sale at ${money(newer.price)} (${period}) that the export did not show; the file ends that sale`,
  };
}
