import { createHash } from "node:crypto";
import type { Sql } from "@/db/client";
import { isAnyOf, orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { slices } from "@/lib/platform/slices";
import { OPEN_END } from "@/lib/pricing/moments";
import { countOf } from "./describe";
import { paidPrices } from "./paid-prices";
import { type Change, LISTED, type ListedChange, type Plan, type Preview } from "./types";

export function countProducts(changes: readonly Change[]): number {
  return new Set(changes.map(({ id }) => id)).size;
}

function isDrastic({ kind, from, to }: Change): boolean {
  return kind !== "saleEnd" && 2 * Math.abs(to - from) > from;
}

export function changesPrice({ kind, from, to }: Change): boolean {
  return kind !== "price" || from !== to;
}

/** When shoppers first see a plan: later than its own start, if all that it makes is sales that start later. Null is now. */
export function firstEffect({ changes, startsAt }: Plan): Date | null {
  const startOf = (change: Change): number => Number((change.kind === "sale" && change.startsAt) || startsAt);
  const first = changes.reduce((earliest, change) => Math.min(earliest, startOf(change)), Infinity);
  return first > 0 && first < Infinity ? new Date(first) : startsAt;
}

function serializeChange(change: Change): string {
  const step = `${change.id} ${change.kind} ${change.from} ${change.to}`;
  if (change.kind === "sale") return `${step} ${Number(change.startsAt)} ${+change.endsAt}`;
  return change.kind === "saleEnd" ? `${step} ${change.saleId}` : step;
}

/** Covers every change and clash, and not only those that a preview lists. */
export async function fingerprintOf({ changes, clashes = [] }: Plan): Promise<string> {
  const hash = createHash("sha256").update(clashes.map(({ id }) => id).join());
  for await (const slice of slices(changes, 10_000)) hash.update(`\n${slice.map(serializeChange).join("\n")}`);
  return hash.digest("hex").slice(0, 32);
}

async function listChanges(
  sql: Sql,
  { startsAt }: Plan,
  changes: Change[],
  paid: (change: Change) => number,
): Promise<ListedChange[]> {
  const ids = changes.map(({ id }) => id);
  const rows = await orm(sql)
    .select({ id: products.id, options: products.options })
    .from(products)
    .where(isAnyOf(products.id, ids));
  const options = new Map(rows.map((row) => [row.id, row.options]));
  return changes.map((change) => ({
    ...change,
    ...(change.kind === "sale" && { startsAt: change.startsAt ?? startsAt }),
    ...(change.kind === "saleEnd" && { to: paid(change) }),
    options: options.get(change.id) ?? [],
    pays: paid(change),
  })) as ListedChange[];
}

/** Lists the changes from the one at `offset` on. */
export async function previewPlan(sql: Sql, plan: Plan, offset = 0): Promise<Preview> {
  const { description, skipped, unchanged = 0, clashes = [], outdated = [] } = plan;
  const changes = plan.changes.filter(changesPrice);
  const total = countProducts(changes);
  const covered = changes.length === plan.changes.length ? total : countProducts(plan.changes);
  const paid = await paidPrices(sql, plan);
  const drastic = changes.filter(isDrastic);
  const endless = changes.filter((change) => change.kind === "sale" && +change.endsAt === +OPEN_END);
  const withOwnSale = new Set(changes.filter(({ kind }) => kind === "sale").map(({ id }) => id));
  const undercut = changes.filter(
    (change) => paid(change) < change.to && (change.kind === "sale" || !withOwnSale.has(change.id)),
  );
  const counted = [
    [countProducts(drastic), "the price changes by more than half"],
    [covered - total, "the new price is the same as today's"],
    [endless.length, "the sale has no end, and runs until it is cancelled or replaced"],
    [countProducts(undercut), "another sale is cheaper, and wins while it lasts"],
  ] as const;
  return {
    description,
    startsAt: firstEffect(plan),
    total,
    covered,
    changes: await listChanges(sql, plan, changes.slice(offset, offset + LISTED), paid),
    changeCount: changes.length,
    drastic: await listChanges(sql, plan, drastic.slice(0, LISTED), paid),
    skipped: skipped.slice(0, LISTED),
    skippedCount: skipped.length,
    unchanged,
    clashes: clashes.slice(0, LISTED),
    clashCount: clashes.length,
    outdated: outdated.slice(0, LISTED),
    outdatedCount: outdated.length,
    warnings: [
      ...counted.filter(([count]) => count > 0).map(([count, what]) => `For ${countOf(count, "product")}, ${what}.`),
      ...(plan.warnings ?? []),
    ],
    unusedColumns: plan.unusedColumns ?? [],
    fingerprint: await fingerprintOf(plan),
  };
}
