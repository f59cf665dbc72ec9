import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sql, Transaction } from "../client";
import { onlyRow, orm } from "../orm";
import { assets, catalogSeeded, categories, pictures } from "../schema/catalog";
import { AISLES } from "./aisles";
import { readManifest } from "./manifest";
import { PICTURE_TYPE } from "./picture-files";
import { type SampleProduct, sampleProduct } from "./products";

export interface SeedOptions {
  size: number;
  /** Where `composePictures` wrote. */
  picturesDir: string;
}

type PictureIds = Map<string, number>;

/** Products a statement. It bounds memory here and in the triggers, and keeps each query inside its timeout. */
const BATCH = 12_000;

/** Fills a new database with the sample catalogue, and says whether it did. A shop that was emptied, or began with a size of 0, stays empty. */
export async function seedIfEmpty(sql: Sql, { size, picturesDir }: SeedOptions): Promise<boolean> {
  return sql.begin(async (tx) => {
    // A second origin waits on this row until the first has committed, and then finds it taken.
    const claim = await orm(tx).insert(catalogSeeded).values({}).onConflictDoNothing();
    if (claim.count === 0 || size === 0 || (await orm(tx).$count(categories)) > 0) return false;

    const pictureIds = await addPictures(tx, picturesDir);
    await addCategories(tx, pictureIds);
    for (let done = 0; done < size; done += BATCH) {
      const products = Array.from({ length: Math.min(BATCH, size - done) }, (_, index) =>
        sampleProduct(done + index + 1),
      );
      await addProducts(tx, products, pictureIds);
      await addSales(tx, products);
    }
    for (const table of ["categories", "products"]) {
      await tx`SELECT setval(pg_get_serial_sequence(${table}, 'id'), max(id)) FROM ${tx(table)}`;
    }
    await tx`ANALYZE pictures, categories, products, sale_prices, product_index, search_words`;
    return true;
  });
}

async function addPictures(tx: Transaction, folder: string): Promise<PictureIds> {
  const ids: PictureIds = new Map();
  for (const [art, { small, large }] of Object.entries((await readManifest(folder)).pictures)) {
    for (const path of [small, large]) {
      const body = await readFile(join(folder, basename(path)));
      await orm(tx).insert(assets).values({ path, contentType: PICTURE_TYPE, body }).onConflictDoNothing();
    }
    ids.set(art, onlyRow(await orm(tx).insert(pictures).values({ small, large }).returning()).id);
  }
  return ids;
}

async function addCategories(tx: Transaction, pictureIds: PictureIds): Promise<void> {
  const rows = AISLES.map(({ slug, name, goods }, index) => ({
    id: index + 1,
    slug,
    name: name.en,
    nameVi: name.vi,
    pictureId: pictureIds.get(goods[0]?.[0] ?? "") as number,
  }));
  await orm(tx).insert(categories).values(rows);
}

async function addProducts(tx: Transaction, products: SampleProduct[], pictureIds: PictureIds): Promise<void> {
  // The sample text holds no tab, newline or backslash, so it needs no escaping.
  const lines = products.map(
    ({ id, sku, name, description, descriptionVi, categoryId, art, price, stock, createdAt }) =>
      [
        id,
        sku,
        name,
        description,
        descriptionVi,
        categoryId,
        pictureIds.get(art),
        price,
        stock,
        createdAt.toISOString(),
      ].join("\t"),
  );
  const copy = tx`
    COPY products (id, sku, name, description, description_vi, category_id, picture_id, price, stock, created_at)
    FROM STDIN`;
  await pipeline([`${lines.join("\n")}\n`], await copy.writable());
}

/** The sales have begun, and each ends at a midnight in Vietnam. */
async function addSales(tx: Transaction, products: SampleProduct[]): Promise<void> {
  const sales = products.flatMap(({ id, sale }) => (sale ? [{ id, ...sale }] : []));
  await tx`
    INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
    SELECT id, price, today, today + (days + 1) * interval '24 hours'
    FROM jsonb_to_recordset(${tx.json(sales)}) AS sale (id integer, price bigint, days integer),
         date_trunc('day', now(), 'Asia/Ho_Chi_Minh') AS today`;
}
