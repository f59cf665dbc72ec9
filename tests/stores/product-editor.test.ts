import { afterAll, beforeEach, expect, test } from "vitest";
import { transaction } from "@/db/transaction";
import { createCategory, editCategory, removeCategory } from "@/lib/admin/categories/edit";
import { listCategories } from "@/lib/admin/categories/read";
import { createProduct, editProduct, insertProduct } from "@/lib/admin/products/edit";
import { createGroup, editGroup } from "@/lib/admin/products/edit-group";
import { groupEdit, newGroup } from "@/lib/admin/products/group-fields";
import { findProducts } from "@/lib/admin/products/read";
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

test("an archived variant stands in the way of no option, until it is to come back", async () => {
  await createTee();
  await edit({
    variants: [
      { id: 2, archived: true },
      { ...size("M"), sku: "NEW-M" },
    ],
  });
  await expect(editProduct(write, 2, { archived: false, was: {} })).rejects.toMatchObject(refusal(400, /both "M"/));
  const red = (id: number, value: string) => ({ id, options: [value, "Red"] });
  await edit({ optionNames: ["Size", "Colour"], variants: [red(1, "S"), red(3, "M"), { id: 2, options: ["M", ""] }] });
  await expect(edit({ variants: [{ id: 2, archived: false }] })).rejects.toMatchObject(refusal(400, /one value for/));
  const alone = await edit({
    optionNames: [],
    variants: [
      { id: 1, options: [] },
      { id: 3, archived: true },
    ],
  });
  expect(alone.optionNames).toEqual([]);
});

test("a variant's sales are changed as a list, and a changed one stays with its job", async () => {
  await createTee();
  await sql`
    INSERT INTO sale_prices (product_id, price, starts_at, ends_at, job_id)
    VALUES (1, 70, '-infinity', '2099-01-01Z', 7), (1, 90, now(), '2100-01-01Z', NULL)`;
  const [first, second] = (await readGroup(sql, 1)).variants[0]?.sales ?? [];
  const setSales = (sales: unknown[], was = {}) => edit({ variants: [{ id: 1, sales, was }] });
  await expect(setSales([{ price: 100 }])).rejects.toMatchObject(refusal(422, /TEE-S.*below the list price/));
  await expect(setSales([{ price: 5, endsAt: "2020-01-01" }])).rejects.toMatchObject(refusal(422, /TEE-S.*passed/));

  const { variants } = await setSales([{ ...first, price: 80 }, second], { sales: [first, second] });
  expect(variants[0]?.sales).toMatchObject([second, { price: 80, endsAt: first?.endsAt }]);
  expect(await sql`SELECT price FROM sale_prices WHERE job_id = 7 AND ends_at > now()`).toEqual([{ price: 80 }]);
  await expect(setSales([], { sales: [first, second] })).rejects.toMatchObject({ fields: { changed: ["1.sales"] } });
});

test("the admin finds a product by its English name, and not by its description", async () => {
  await createProduct(write, { sku: "A", name: "Nón lá", nameEn: "Café hat", description: "Straw", price: 1 });
  await create({ name: "Áo thun", nameEn: "Cotton tee", optionNames: ["Size"], variants: [size("S")] });
  const found = async (q: string) =>
    (await findProducts(sql, { q, category: "", before: undefined })).products.map(({ sku }) => sku).join();
  const queries = ["café HAT", "nón hat", "cotton", "straw", "nôn"];
  expect(await Promise.all(queries.map(found))).toEqual(["A", "A", "TEE-S", "", ""]);
});

test("a new SKU is checked without reading the catalogue, even one with no letter or digit", async () => {
  await createProduct(write, { sku: "+ +", name: "P", price: 1 });
  await expect(createProduct(write, { sku: "+  +", name: "P", price: 1 })).rejects.toMatchObject({ status: 409 });
  await sql`INSERT INTO products (sku, name, category_id, price) SELECT 'S-' || n, 'P', 1, 1 FROM generate_series(1, 3000) n`;
  await sql`ANALYZE`;
  const rowsRead = await write(async (tx) => {
    const count = async () =>
      (
        await tx`SELECT seq_tup_read + idx_tup_fetch AS n FROM pg_stat_xact_user_tables WHERE relname = 'product_index'`
      )[0]?.n;
    const before = await count();
    for (let n = 0; n < 20; n++) await insertProduct(tx, { sku: `NEW-${n}`, name: "P", price: 1 });
    return (await count()) - before;
  });
  expect(rowsRead).toBeLessThan(100);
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
