import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Sql, Transaction } from "../client";
import { onlyRow, orm } from "../orm";
import { assets, catalogSeeded, categories, groupPictures, pictures, productGroups } from "../schema/catalog";
import { SAMPLE_SETTINGS, shopSettings } from "../schema/shop";
import { AISLES } from "./aisles";
import { GROUPS, OPTION_NAMES, VARIANTS } from "./groups";
import { readManifest } from "./manifest";
import { PICTURE_TYPE } from "./picture-files";
import { type SampleProduct, sampleProduct } from "./products";

interface SeedOptions {
  size: number;
  /** Where `composePictures` wrote. */
  picturesDir: string;
  /** Turns the sample's prices into the shop's currency. */
  fromDong?(price: number): number;
}

type PictureIds = Map<string, number>;

/** Products a statement. It bounds memory here and in the triggers, and keeps each query inside its timeout. */
const BATCH = 12_000;

/**
 * Fills a new database with the sample catalogue, and says whether it did. A shop that was emptied, or that began with a
 * size of 0, stays empty.
 */
export async function seedIfEmpty(
  sql: Sql,
  { size, picturesDir, fromDong = (price) => price }: SeedOptions,
): Promise<boolean> {
  return sql.begin(async (tx) => {
    // A second origin waits on this row until the first has committed, and then finds it taken.
    const claim = await orm(tx).insert(catalogSeeded).values({}).onConflictDoNothing();
    if (claim.count === 0 || size === 0 || (await orm(tx).$count(categories)) > 0) return false;

    await orm(tx).update(shopSettings).set(SAMPLE_SETTINGS);
    const pictureIds = await addPictures(tx, picturesDir);
    await addCategories(tx, pictureIds);
    await addGroups(tx, size, pictureIds);
    for (let done = 0; done < size; done += BATCH) {
      const products = Array.from({ length: Math.min(BATCH, size - done) }, (_, index) =>
        sampleProduct(done + index + 1),
      ).map(({ price, sale, ...product }) => ({
        ...product,
        price: fromDong(price),
        sale: sale && { ...sale, price: fromDong(sale.price) },
      }));
      await addProducts(tx, products, pictureIds);
      await addSales(tx, products);
    }
    for (const table of ["categories", "product_groups", "products"]) {
      await tx`SELECT setval(pg_get_serial_sequence(${table}, 'id'), max(id)) FROM ${tx(table)}`;
    }
    await tx`ANALYZE pictures, categories, product_groups, group_pictures, products, sale_prices, product_index, search_words`;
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

/** Only the groups that have a variant among the first `size` products. */
async function addGroups(tx: Transaction, size: number, pictureIds: PictureIds): Promise<void> {
  for (const [index, { slug, name, nameEn, colours }] of GROUPS.entries()) {
    const groupId = index + 1;
    if (![...VARIANTS].some(([id, variant]) => id <= size && variant.groupId === groupId)) continue;
    await orm(tx).insert(productGroups).values({ id: groupId, slug, name, nameEn, optionNames: OPTION_NAMES });
    const gallery = colours.map(([colour, art], position) => ({
      groupId,
      position,
      pictureId: pictureIds.get(art) as number,
      alt: `${name}: ${colour}`,
    }));
    await orm(tx).insert(groupPictures).values(gallery);
  }
}

async function addProducts(tx: Transaction, products: SampleProduct[], pictureIds: PictureIds): Promise<void> {
  // Of all that COPY and arrays would have escaped, the sample text holds only newlines.
  const lines = products.map((product) =>
    [
      product.id,
      product.sku,
      product.name,
      product.nameEn,
      product.description,
      product.descriptionVi,
      product.categoryId,
      product.groupId ?? "\\N",
      `{${product.options}}`,
      pictureIds.get(product.art),
      product.price,
      product.stock,
      product.createdAt.toISOString(),
    ]
      .join("\t")
      .replaceAll("\n", "\\n"),
  );
  const copy = tx`
    COPY products (
      id, sku, name, name_en, description, description_vi, category_id, group_id, options, picture_id, price, stock, created_at
    ) FROM STDIN`;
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
