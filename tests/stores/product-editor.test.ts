import { afterAll, beforeEach, expect, test } from "vitest";
import { transaction } from "@/db/transaction";
import { createCategory, editCategory, removeCategory } from "@/lib/admin/categories/edit";
import { listCategories } from "@/lib/admin/categories/read";
import { createProduct } from "@/lib/admin/products/edit";
import { createGroup, editGroup } from "@/lib/admin/products/edit-group";
import { groupEdit, newGroup } from "@/lib/admin/products/group-fields";
import { readGroup } from "@/lib/admin/products/read-group";
import { loadCategories } from "@/lib/catalog/categories";
import { parseInput } from "@/lib/platform/http/parse";
import type { Write } from "@/lib/platform/stores";
import { addCategory, startStores } from "../support/stores";

const { sql, stop } = await startStores();
afterAll(stop);
await addCategory(sql, 900);
const PICTURE = "/img/category-900";
beforeEach(() => sql`TRUNCATE products, categories, product_groups RESTART IDENTITY CASCADE`);

const write: Write = (work) => transaction(sql, work);
const create = (fields: object) => createGroup(write, parseInput(newGroup, fields));
const edit = async (fields: object) => editGroup(write, 1, parseInput(groupEdit, fields));
const size = (value: string) => ({ sku: `TEE-${value}`, price: 100, stock: 5, options: [value] });
/** Its variants are products 1 and 2. */
const createTee = () => create({ name: "Áo thun", optionNames: ["Size"], variants: [size("S"), size("M")] });
const refusal = (status: number, text: RegExp) => ({ status, message: expect.stringMatching(text) });

test("an ordinary product has no group until it gains a gallery, and then variants that share its texts", async () => {
  await createProduct(write, { sku: "MUG", name: "1984", price: 100 });
  expect(await edit({ description: "Stoneware" })).toMatchObject({ groupId: null, slug: "" });
  const gallery = [{ url: PICTURE, alt: "Side" }];
  expect(await edit({ gallery })).toMatchObject({ groupId: 1, slug: "product-1984", gallery });
  const variants = [
    { id: 1, options: ["Red"] },
    { sku: "MUG-B", price: 120, stock: null, options: ["Blue"], picture: PICTURE },
  ];
  expect(await edit({ name: "Mug", optionNames: ["Colour"], variants })).toMatchObject({
    name: "Mug",
    gallery,
    variants,
  });
  expect(await sql`SELECT DISTINCT name, description, category_id, group_id FROM products`.values()).toEqual([
    ["Mug", "Stoneware", 1, 1],
  ]);
});

test.each([
  [{ variants: [{ id: 2, options: ["s"] }] }, 400, /"TEE-S" and "TEE-M" are both/],
  [{ variants: [{ ...size("M"), sku: "OTHER" }] }, 400, /are both "M"/],
  [{ variants: [{ ...size("L"), sku: "tee-s" }] }, 409, /^sku/],
  [{ variants: [{ options: ["L"] }] }, 400, /variants.0.sku/],
  [{ variants: [{ id: 99, price: 1 }] }, 409, /not a variant/],
  [{ optionNames: ["Size", "Colour"] }, 400, /one value for each/],
  [{ optionNames: ["a", "b", "c", "d"] }, 400, /at most 3/],
  [{ optionNames: [] }, 400, /need an option/],
  [{ slug: "42" }, 400, /^slug/],
  [{ slug: "ao-thun-2" }, 409, /^slug/],
  [{ gallery: [{ url: "/img/none.webp" }] }, 400, /no picture at/],
  [{ gallery: [{ url: "photo.jpg" }] }, 400, /http or https/],
])("the edit %j is refused whole", async (bad, status, cause) => {
  const before = await createTee();
  await create({ name: "Áo thun", optionNames: ["Size"], variants: [size("XL")] });
  await expect(edit({ name: "Renamed", ...bad })).rejects.toMatchObject(refusal(status, cause));
  expect(await readGroup(sql, 1)).toEqual(before);
});

test("an edit undoes neither a sale nor another's edit, and leaves alone what it does not name", async () => {
  await createTee();
  await sql`UPDATE products SET stock = 4`;
  await edit({ gallery: [{ url: PICTURE }] });
  const stale = { gallery: [], was: { gallery: [] }, variants: [{ id: 2, stock: 9, was: { stock: 5 } }] };
  await expect(edit(stale)).rejects.toMatchObject({ status: 409, fields: { changed: ["gallery", "2.stock"] } });
  const { variants } = await edit({ variants: [{ id: 1, position: 7, price: 150, was: { price: 100 } }] });
  expect(variants).toMatchObject([
    { id: 2, stock: 4 },
    { id: 1, stock: 4, price: 150 },
  ]);
});

test("a variant keeps a description of its own when the shared one is edited", async () => {
  await createTee();
  await edit({ variants: [size("L")] });
  await sql`UPDATE products SET description = 'Runs small' WHERE id = 2`;
  await edit({ description: "Cotton" });
  expect((await sql`SELECT description FROM products ORDER BY id`.values()).flat()).toEqual([
    "Cotton",
    "Runs small",
    "Cotton",
  ]);
});

test("of two admins who add the same variant at once, one is refused", async () => {
  await createTee();
  const results = await Promise.allSettled(["A", "B"].map((sku) => edit({ variants: [{ ...size("L"), sku }] })));
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});

test("the storefront follows the categories' order, and shows the name where there is no Vietnamese one", async () => {
  await sql`INSERT INTO categories (id, slug, name) VALUES (1, 'hats', 'By hand')`;
  await createCategory(write, { name: "Hats", nameVi: "Mũ" });
  const { id } = await createCategory(write, { name: "茶" });
  const moved = await editCategory(write, id, { position: 0, picture: PICTURE, was: { picture: null } });
  expect(moved).toMatchObject({ position: 0, thumbnail: PICTURE });
  await createCategory(write, { name: "Last" });
  const shown = (await loadCategories(sql, "vi")).map(({ link }) => `${link.slug} ${link.name}`);
  expect(shown).toEqual(["category 茶", "hats By hand", "hats-2 Mũ", "last Last"]);

  await expect(editCategory(write, id, { name: "Tea", was: { name: "Old" } })).rejects.toMatchObject({ status: 409 });
  await expect(createCategory(write, { name: "Hats" })).rejects.toMatchObject(refusal(409, /^name/));
  await expect(createTee()).rejects.toMatchObject(refusal(400, /^categoryId/));
});

test("a category is removed only once its products, archived ones too, have moved", async () => {
  for (const name of ["Old", "New"]) await createCategory(write, { name });
  await sql`
    INSERT INTO products (sku, name, category_id, price, archived) SELECT n, 'P', 1, 1, true FROM generate_series(1, 1001) n`;
  await expect(removeCategory(write, 1, undefined)).rejects.toMatchObject(refusal(409, /still has products/));
  for (const bad of [1, 99]) await expect(removeCategory(write, 1, bad)).rejects.toMatchObject(refusal(400, /^moveTo/));
  await removeCategory(write, 1, 2);
  expect(await listCategories(sql)).toMatchObject([{ name: "New", products: 1001 }]);
});
