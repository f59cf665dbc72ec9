import { afterAll, expect, test } from "vitest";
import { transaction } from "@/db/transaction";
import { deliverPicture, type Gallery, queueGalleries, queueVariantPictures } from "@/lib/admin/pictures/queue";
import { galleryUrls, variantPictureUrl } from "@/lib/admin/pictures/urls";
import { addCategory, startStores } from "../support/stores";

const { sql, stop } = await startStores();
afterAll(stop);
// Each category brings a picture with the same id.
for (const id of [1, 2, 3, 4]) await addCategory(sql, id);
await sql`INSERT INTO product_groups (id, slug, name) VALUES (1, 'one', 'One'), (2, 'two', 'Two')`;
await sql`INSERT INTO products (id, sku, name, category_id, price) VALUES (1, 'A', 'A', 1, 100)`;

// Nothing here fetches, so nothing connects to these.
const SHOP = "http://127.0.0.1:3000";
const source = (name: string): string => `http://127.0.0.1/${name}.jpg`;

const queue = (groupId: number, ...pictures: Gallery["pictures"]) =>
  transaction(sql, (tx) => queueGalleries(tx, [{ groupId, pictures }]));
const exported = (id: number) =>
  sql<Gallery["pictures"]>`SELECT url, alt FROM ${galleryUrls(sql, sql`${id}`, SHOP)} AS gallery ORDER BY position`;
const shown = async (id: number) =>
  (await sql`SELECT picture_id FROM group_pictures WHERE group_id = ${id} ORDER BY position`.values()).flat();

async function deliver(url: string, pictureId: number): Promise<void> {
  const [{ id }] = await sql<[{ id: number }]>`SELECT id FROM picture_sources WHERE url = ${url}`;
  await transaction(sql, (tx) => deliverPicture(tx, id, pictureId));
}

test("a gallery exports as it was queued, fetched or not, and queuing that again is no change", async () => {
  const pictures = [
    { url: source("front"), alt: "Front" },
    { url: `${SHOP}/img/category-1`, alt: "Uploaded" },
    { url: source("back"), alt: "" },
  ];
  expect(await queue(1, ...pictures)).toEqual([1]);
  expect(await shown(1)).toEqual([1]);
  expect(await exported(1)).toEqual(pictures);
  expect(await queue(1, ...pictures)).toEqual([]);

  await deliver(source("front"), 2);
  expect(await shown(1)).toEqual([2, 1]);
  expect(await exported(1)).toEqual(pictures);
  expect(await queue(1, ...pictures.map(({ url }) => ({ url })))).toEqual([]);

  await queue(2, { url: source("front") });
  expect(await shown(2)).toEqual([2]);
  expect(await sql`SELECT FROM picture_sources`).toHaveLength(2);
});

test("a picture stays until its replacement arrives, and one that was taken out does not come back", async () => {
  await queue(2, { url: "/img/category-1" });
  await queue(2, { url: source("new") }, { url: source("dropped") });
  expect(await shown(2)).toEqual([1]);
  await queue(2, { url: source("new") }, { url: "/img/category-1" });
  expect(await shown(2)).toEqual([1]);
  await deliver(source("dropped"), 3);
  expect(await shown(2)).toEqual([1]);
  await queue(2);
  expect(await exported(2)).toEqual([]);
});

test("a variant's own picture waits, arrives and can be taken away", async () => {
  const set = (url: string | null) => transaction(sql, (tx) => queueVariantPictures(tx, [{ productId: 1, url }]));
  const state = async () => (await sql`SELECT picture_id, ${variantPictureUrl(sql, SHOP)} FROM products p`.values())[0];
  await set("/img/category-1");
  expect(await set(`${SHOP}/img/category-1`)).toEqual([]);
  expect(await set(source("red"))).toEqual([1]);
  expect(await set(source("red"))).toEqual([]);
  expect(await state()).toEqual([1, source("red")]);
  await deliver(source("red"), 4);
  expect(await state()).toEqual([4, source("red")]);
  await set(null);
  expect(await state()).toEqual([null, null]);
});
