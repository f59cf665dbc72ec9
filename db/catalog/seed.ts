import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sql, Transaction } from "../client";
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

/** Fills a new database with the sample catalogue, and says whether it did. A shop that was emptied stays empty. */
export async function seedIfEmpty(sql: Sql, { size, picturesDir }: SeedOptions): Promise<boolean> {
  return sql.begin(async (tx) => {
    // A second origin waits on this row until the first has committed, and then finds it taken.
    const claim = await tx`INSERT INTO catalog_seeded DEFAULT VALUES ON CONFLICT DO NOTHING`;
    if (claim.count === 0 || (await tx`SELECT FROM categories LIMIT 1`).count > 0) return false;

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
      await tx`INSERT INTO assets (path, content_type, body) VALUES (${path}, ${PICTURE_TYPE}, ${body}) ON CONFLICT DO NOTHING`;
    }
    const [{ id }] = await tx<
      [{ id: number }]
    >`INSERT INTO pictures (small, large) VALUES (${small}, ${large}) RETURNING id`;
    ids.set(art, id);
  }
  return ids;
}

async function addCategories(tx: Transaction, pictureIds: PictureIds): Promise<void> {
  const rows = AISLES.map(({ slug, name, goods }, index) => ({
    id: index + 1,
    slug,
    name: name.en,
    name_vi: name.vi,
    picture_id: pictureIds.get(goods[0]?.[0] ?? ""),
  }));
  await tx`INSERT INTO categories ${tx(rows)}`;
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
