import type { Queryable } from "@/db/client";
import { changedGalleries, changedVariantPictures } from "@/lib/admin/pictures/queue";
import { LISTED } from "@/lib/price-jobs/types";
import type { Report } from "@/lib/spreadsheets/report";
import { Categories, DEFAULT_CATEGORY } from "./categories";
import { keepEdits } from "./keep-edits";
import { Matcher } from "./match";
import { type Planning, planItem } from "./plan-item";
import { isKnownByName, loadStored, reserveIds, salePriceOf, skusByName } from "./stored";
import { Batch, type ChangedVariant, type ImportPreview, type Item, type Outcome, type VariantValues } from "./types";

/** Variants in one transaction. A checkout waits for one batch at most. */
export const BATCH_SIZE = 1000;

/** Keeps a batch for the worker. Batch 0 holds the new categories, and comes last. */
type SaveBatch = (number: number, variants: number, batch: Batch) => Promise<unknown>;

/** A product's variants stay together, so that shoppers never see half of one. */
function* batchesOf(items: Item[]): Generator<Item[]> {
  let batch: Item[] = [];
  let size = 0;
  for (const item of items) {
    batch.push(item);
    // Long descriptions and galleries count too, since the origin parses a batch on the thread that serves prices.
    size += (item.variants.length || 1) * (1 + (item.description?.length ?? 0) / 2000) + item.pictures.length / 2;
    if (size < BATCH_SIZE) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Drops the pictures that the shop has already, and notes the others as changes of their variants. */
async function keepChangedPictures(sql: Queryable, batch: Batch, outcomes: Outcome[]): Promise<void> {
  const newGroups = new Set(batch.newGroups.map(({ id }) => id));
  const newProducts = new Set(batch.newProducts.map(({ id }) => id));
  const galleries = await changedGalleries(
    sql,
    batch.galleries.filter(({ groupId }) => !newGroups.has(groupId)),
  );
  const pictures = await changedVariantPictures(
    sql,
    batch.variantPictures.filter(({ productId }) => !newProducts.has(productId)),
  );
  const groupIds = new Set<number | null>(galleries.map(({ groupId }) => groupId));
  const productIds = new Set(pictures.map(({ productId }) => productId));
  batch.galleries = batch.galleries.filter(({ groupId }) => newGroups.has(groupId) || groupIds.has(groupId));
  batch.variantPictures = batch.variantPictures.filter(
    ({ productId }) => newProducts.has(productId) || productIds.has(productId),
  );
  for (const { row, changes } of outcomes) {
    if (changes[0] !== "new" && (groupIds.has(row.groupId) || productIds.has(row.id))) changes.push("pictures");
  }
}

/** A changed variant as a preview lists it, beside the values that the shop has now. */
function exampleOf(outcome: Outcome, { stored, categories, now }: Planning): ChangedVariant {
  function valuesOf({ row, group, salePrice }: Omit<Outcome, "changes">): VariantValues {
    const { sku, name, options, price, stock, archived, categoryId } = row;
    const shared = {
      category: categories.nameOf(categoryId),
      slug: group?.slug,
      optionNames: group?.optionNames ?? [],
    };
    return { sku, name, options, price, salePrice, stock, archived, ...shared };
  }
  const row = stored.productsById.get(outcome.row.id);
  const before = row && { row, group: stored.groupsById.get(row.groupId), salePrice: salePriceOf(row, stored, now) };
  return { ...valuesOf(outcome), changes: outcome.changes, before: before && valuesOf(before) };
}

/** Compares a file's items with the shop, a batch at a time. Without `save` it is a dry run, and writes nothing. */
export async function planImport(
  sql: Queryable,
  inFile: Item[],
  report: Report,
  save?: SaveBatch,
): Promise<ImportPreview> {
  let lastDryId = 0;
  async function idsFor(table: string, count: number): Promise<() => number> {
    const ids = save ? (await reserveIds(sql, table, count)).reverse() : [];
    return () => ids.pop() ?? --lastDryId;
  }

  const [{ now }] = await sql<[{ now: Date }]>`SELECT clock_timestamp() AS now`;
  const { items, clashes, stale } = await keepEdits(sql, inFile, report);
  const named = items.filter(isKnownByName);
  const namesakes = await skusByName(
    sql,
    named.flatMap(({ name }) => name ?? []),
  );
  const matcher = new Matcher(items, namesakes, report);
  const categories = await Categories.load(sql);
  const unchanged = items.reduce((count, { isUnedited, variants }) => count + (isUnedited ? variants.length : 0), 0);
  const preview = { created: 0, updated: 0, unchanged, examples: [] as ImportPreview["examples"] };
  let number = 0;

  for (const slice of batchesOf(items.filter(({ isUnedited }) => !isUnedited))) {
    const stored = await loadStored(
      sql,
      slice,
      slice.flatMap((item) => (isKnownByName(item) && namesakes.get(item.name)?.[0]) || []),
    );
    const matches = slice.flatMap((item) => matcher.match(item, stored) ?? []);
    const batch = new Batch();
    const unknown = categories.countUnknown(
      matches.flatMap(({ item, pairs }) => item.category ?? (pairs[0]?.product ? [] : DEFAULT_CATEGORY)),
    );
    const planning = {
      batch,
      stored,
      report,
      now: +now,
      categories,
      nextCategoryId: await idsFor("categories", unknown),
      nextGroupId: await idsFor("product_groups", matches.filter(({ group, slug }) => slug && !group).length),
      nextProductId: await idsFor(
        "products",
        matches.flatMap(({ pairs }) => pairs.filter(({ product }) => !product)).length,
      ),
    };
    const outcomes = matches.flatMap((match) => report.attempt(match.item, () => planItem(match, planning)) ?? []);
    await keepChangedPictures(sql, batch, outcomes);

    const changed = outcomes.filter(({ changes }) => changes.length > 0);
    preview.created += batch.newProducts.length;
    preview.updated += changed.length - batch.newProducts.length;
    preview.unchanged += outcomes.filter(({ changes, isLeftover }) => changes.length === 0 && !isLeftover).length;
    const listed = changed.slice(0, LISTED - preview.examples.length);
    preview.examples.push(...listed.map((outcome) => exampleOf(outcome, planning)));
    if (changed.length > 0 && report.faults.length === 0) await save?.(++number, changed.length, batch);
  }
  report.refuseIfFaulty();
  // A new category makes every page stale, so they all come at once.
  if (categories.added.length > 0) await save?.(0, 0, { ...new Batch(), newCategories: categories.added });
  const skipped = report.skipped.toSorted((a, b) => a.row - b.row).slice(0, LISTED);
  return {
    ...preview,
    skipped,
    skippedCount: report.skipped.length,
    clashes: clashes.slice(0, LISTED),
    clashCount: clashes.length,
    stale: stale.slice(0, LISTED),
    staleCount: stale.length,
    unusedColumns: [...report.unusedColumns],
  };
}
