import type { Queryable } from "@/db/client";
import { slices } from "@/lib/platform/slices";
import type { Report } from "@/lib/spreadsheets/report";
import { type Baseline, checksum, type VariantBaseline, variantBaseline } from "./baseline";
import { type ExportedProduct, type ExportedVariant, loadExported } from "./export-query";
import type { Item, Variant } from "./types";

/** The variant that a row was exported from, as it is now. */
export interface Source {
  exported: Baseline;
  present: VariantBaseline;
  variant: ExportedVariant;
  product: ExportedProduct;
}

/** Items in one query. */
const SLICE = 250;

/** How much of what tells a variant apart is unedited in its row. Zero is nothing. */
function likeness({ handle }: Item, { sku, options }: Variant, exported: Baseline): number {
  const isSame = (texts: string[] | undefined, sum: number): boolean => !texts || checksum(...texts) === sum;
  const isInPlace = isSame(handle ? [handle] : undefined, exported.handle) && isSame(options, exported.options);
  return 2 * Number(isSame(sku ? [sku] : undefined, exported.sku)) + Number(isInPlace);
}

/** People add a variant by copying a row, baseline and all. Of the rows with one baseline, this finds the original. */
function originalsOf(items: Item[]): Map<string, { variant: Variant; likeness: number }> {
  const originals = new Map<string, { variant: Variant; likeness: number }>();
  for (const item of items) {
    for (const variant of item.variants) {
      if (!variant.exported) continue;
      const row = { variant, likeness: likeness(item, variant, variant.exported) };
      const key = keyOf(variant.exported);
      if (row.likeness > (originals.get(key)?.likeness ?? -1)) originals.set(key, row);
    }
  }
  return originals;
}

const keyOf = ({ id, createdAt }: VariantBaseline): string => `${id} ${createdAt}`;

async function loadPresent(sql: Queryable, items: Item[]): Promise<Map<string, Omit<Source, "exported">>> {
  const ids = items.flatMap(({ variants }) => variants.flatMap(({ exported }) => exported?.id ?? []));
  const firstIds = sql`ARRAY(
    SELECT coalesce((SELECT min(id + 0) FROM products WHERE group_id = p.group_id), id) FROM products p
    WHERE id = ANY(${ids}::integer[])
  )`;
  const products = ids.length > 0 ? await loadExported(sql, firstIds) : [];
  const found = products.flatMap((product) =>
    product.variants.map((variant) => ({ product, variant, present: variantBaseline(variant) })),
  );
  return new Map(found.map((source) => [keyOf(source.present), source]));
}

/** Each item, with the sources of its rows. A row that was added, copied or exported by another shop has none. */
export async function* withSources(
  sql: Queryable,
  items: Item[],
  report: Report,
): AsyncGenerator<[Item, Map<Variant, Source>]> {
  const originals = originalsOf(items);
  for await (const slice of slices(items, SLICE)) {
    const shop = await loadPresent(sql, slice);
    for (const item of slice) {
      const sources = new Map<Variant, Source>();
      for (const variant of item.variants) {
        const { exported } = variant;
        const source = exported && shop.get(keyOf(exported));
        const original = exported && originals.get(keyOf(exported));
        if (!source || original?.variant !== variant) continue;
        sources.set(variant, { ...source, exported });
        if (original.likeness > 0) continue;
        report.fault(
          variant,
          variant.sku ?? "",
          `has the “As exported” cell of ${source.variant.sku}, but another SKU and another handle or options; if it is new, empty that cell, and else change the SKU in an import of its own`,
        );
      }
      yield [item, sources];
    }
  }
}
