import type { Queryable } from "@/db/client";
import { slugOf } from "@/lib/admin/slugs";
import { slices } from "@/lib/platform/slices";
import { type StoredSale, unfinishedSales } from "@/lib/price-jobs/plan-sales";
import { foldSku } from "@/lib/spreadsheets/text";
import { digest, idInHandle } from "./names";
import type { GroupRow, Item, ProductRow } from "./types";

export interface StoredGroup extends GroupRow {
  /** In the order of an export: by position, with the archived ones last. */
  members: ProductRow[];
}

/** The part of the catalogue that some items could mean. */
export interface Stored {
  /** An exact match, or else one that differs only in case or in unseen ways. */
  product(sku: string | undefined): ProductRow | undefined;
  productsById: Map<number | undefined, ProductRow>;
  groupsById: Map<number | null, StoredGroup>;
  groupsBySlug: Map<string | undefined, StoredGroup>;
  /** Sales that have not ended, by product. */
  sales: Map<number, StoredSale[]>;
}

/** The lowest of a variant's sales that have begun, if it is below the list price. */
export function salePriceOf({ id, price }: ProductRow, { sales }: Stored, now: number): number | undefined {
  const running = sales.get(id)?.filter((sale) => +sale.startsAt <= now && sale.price < price) ?? [];
  return running.length > 0 ? Math.min(...running.map((sale) => sale.price)) : undefined;
}

/** The slugs that an item without a handle would get, in order of choice. */
export function slugChoices({ name = "", variants: [first] }: Item): string[] {
  const slug = slugOf(name, "item");
  return [slug, `${slug}-${digest(first?.sku ?? first?.generatedSku ?? "")}`];
}

export async function loadStored(sql: Queryable, items: Item[], otherSkus: string[]): Promise<Stored> {
  const skus = items.flatMap(({ variants }) =>
    variants.flatMap(({ sku, generatedSku, presentSku }) =>
      [sku ?? [], generatedSku ?? [], presentSku === sku ? [] : (presentSku ?? [])].flat(),
    ),
  );
  const slugs = items.flatMap((item) => item.handle ?? slugChoices(item));
  const named = await sql<{ id: number; groupId: number | null }[]>`
    SELECT p.id, p.group_id FROM unnest(${skus.concat(otherSkus)}::text[]) AS given (sku)
    LEFT JOIN LATERAL (SELECT id FROM products WHERE sku = given.sku LIMIT 1) AS exact ON true
    LEFT JOIN LATERAL (
      SELECT id FROM product_index WHERE exact.id IS NULL AND sku = replace(search_fold(given.sku), ' ', '') COLLATE "C" LIMIT 20
    ) AS alike ON true,
    LATERAL (SELECT id, group_id FROM products WHERE id = coalesce(exact.id, alike.id) LIMIT 1) AS p`;
  const groupRows = await sql<GroupRow[]>`
    SELECT id, slug, name, option_names FROM product_groups
    WHERE slug = ANY(${slugs}::text[]) OR id = ANY(${named.flatMap(({ groupId }) => groupId ?? [])}::integer[])`;
  const loneIds = [
    ...named.flatMap(({ id, groupId }) => (groupId ? [] : id)),
    ...items.flatMap(({ handle }) => idInHandle(handle) ?? []),
  ];
  const products = await sql<ProductRow[]>`
    SELECT id, sku, name, description, category_id, price, stock, archived, group_id, options, position, archived_alone FROM products
    WHERE id = ANY(${loneIds}::integer[]) OR group_id = ANY(${groupRows.map(({ id }) => id)}::integer[])
    ORDER BY archived, archived AND archived_alone, position, id`;
  const ids = products.map(({ id }) => id);
  const sales = await unfinishedSales(sql, ids);

  const groups = groupRows.map((group): StoredGroup => ({ ...group, members: [] }));
  const groupsById: Stored["groupsById"] = new Map(groups.map((group) => [group.id, group]));
  for (const product of products) groupsById.get(product.groupId)?.members.push(product);
  const bySku = new Map(products.map((product) => [product.sku, product]));
  const byFold = new Map(products.map((product) => [foldSku(product.sku), product]));
  return {
    product: (sku) => (sku === undefined ? undefined : (bySku.get(sku) ?? byFold.get(foldSku(sku)))),
    productsById: new Map(products.map((product) => [product.id, product])),
    groupsById,
    groupsBySlug: new Map(groups.map((group) => [group.slug, group])),
    sales,
  };
}

/** An item that has only its name to be known by. WooCommerce's have an ID. */
export function isKnownByName({ name, handle, optionNames, variants: [only, second] }: Item): boolean {
  const isAlone = only && !second && !optionNames?.length;
  return Boolean(
    name && isAlone && !only.sku && !/^WC-\d+$/.test(only.generatedSku ?? "") && (!handle || idInHandle(handle)),
  );
}

/** The SKUs of the products with each name. No index covers names, so they are looked up together. */
export async function skusByName(sql: Queryable, names: string[]): Promise<Map<string | undefined, string[]>> {
  const found = new Map<string | undefined, string[]>();
  for await (const slice of slices(names, 50_000)) {
    const rows = await sql<{ name: string; skus: string[] }[]>`
      SELECT name, array_agg(sku) AS skus FROM products WHERE name IN (SELECT unnest(${slice}::text[])) GROUP BY name`;
    for (const { name, skus } of rows) found.set(name, skus);
  }
  return found;
}

/** Takes ids for new rows from a table's sequence, and passes over those that plain SQL has used. */
export async function reserveIds(sql: Queryable, table: string, count: number): Promise<number[]> {
  let ids: number[] = [];
  for (let asked = count; ids.length < count; asked = Math.max(asked, 1000)) {
    const [{ free }] = await sql<[{ free: number[] }]>`
      WITH drawn AS MATERIALIZED (
        SELECT nextval((SELECT pg_get_serial_sequence(${table}, 'id')::regclass))::integer AS id FROM generate_series(1, ${asked})
      )
      SELECT ARRAY(SELECT id FROM drawn WHERE (SELECT id FROM ${sql(table)} taken WHERE taken.id = drawn.id) IS NULL) AS free`;
    ids = ids.concat(free);
  }
  return ids;
}
