import { createHash } from "node:crypto";
import type { Sql } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { salePrices } from "@/db/schema/catalog";
import { slices } from "@/lib/platform/slices";
import { OPEN_END } from "@/lib/pricing/moments";
import { type Change, LISTED, type Plan, type Preview } from "./types";
import { countOf } from "./wording";

export function countProducts(changes: readonly Change[]): number {
  return new Set(changes.map(({ id }) => id)).size;
}

function isDrastic({ kind, from, to }: Change): boolean {
  return kind !== "saleEnd" && 2 * Math.abs(to - from) > from;
}

/** How many of the products have another sale, at the job's start, that is cheaper than their new price. */
async function countUndercut(sql: Sql, { changes, startsAt }: Plan): Promise<number> {
  const inForce = expr`tstzrange(starts_at, ends_at) @> coalesce(${startsAt}, now()) AND ends_at > now()`;
  const cheaper = await orm(sql)
    .select({ id: salePrices.id, productId: salePrices.productId, price: salePrices.price })
    .from(salePrices)
    .where(inForce);
  const ending = new Set(changes.flatMap((change) => (change.kind === "saleEnd" ? change.saleId : [])));
  const lowest = new Map<number, number>();
  for (const { id, productId, price } of cheaper) {
    if (!ending.has(id)) lowest.set(productId, Math.min(price, lowest.get(productId) ?? price));
  }
  return countProducts(changes.filter(({ id, to }) => (lowest.get(id) ?? to) < to));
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

export async function previewPlan(sql: Sql, plan: Plan): Promise<Preview> {
  const { description, startsAt, changes, skipped, unchanged = 0, clashes = [] } = plan;
  const drastic = changes.filter(isDrastic);
  const endless = changes.filter((change) => change.kind === "sale" && +change.endsAt === +OPEN_END);
  const same = changes.filter(({ kind, from, to }) => kind === "price" && from === to);
  const counted = [
    [countProducts(drastic), "the price changes by more than half"],
    [same.length, "the new price is the same as today's"],
    [endless.length, "the sale has no end, and runs until it is cancelled or replaced"],
    [await countUndercut(sql, plan), "another sale is cheaper, and wins while it lasts"],
  ] as const;
  return {
    description,
    startsAt,
    total: countProducts(changes),
    changes: changes.slice(0, LISTED),
    drastic: drastic.slice(0, LISTED),
    skipped: skipped.slice(0, LISTED),
    skippedCount: skipped.length,
    unchanged,
    clashes: clashes.slice(0, LISTED),
    clashCount: clashes.length,
    warnings: [
      ...counted.filter(([count]) => count > 0).map(([count, what]) => `For ${countOf(count, "product")}, ${what}.`),
      ...(plan.warnings ?? []),
    ],
    unusedColumns: plan.unusedColumns ?? [],
    fingerprint: await fingerprintOf(plan),
  };
}
