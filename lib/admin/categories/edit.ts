import { eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { expr, onlyRow, orm } from "@/db/orm";
import { categories, PLACEHOLDER_PICTURE_ID, pictures } from "@/db/schema/catalog";
import { lockProducts } from "@/db/transaction";
import { CATEGORY_ORDER } from "@/lib/catalog/categories";
import { quote } from "@/lib/platform/http/parse";
import { badField, Problem } from "@/lib/platform/http/problem";
import type { Write } from "@/lib/platform/stores";
import { changedFields, conflict } from "../conflict";
import { freeSlug, slugOf } from "../slugs";
import type { CategoryEdit, CategoryFields, NewCategory } from "./fields";
import { type AdminCategory, readCategory } from "./read";

/** Products that one transaction moves, so that a large category holds up no checkout. */
const MOVED_AT_ONCE = 1000;

/** Makes changes to categories take turns. Products can still be written and sold. */
async function lockCategories(tx: Transaction): Promise<void> {
  await tx`LOCK TABLE categories IN SHARE ROW EXCLUSIVE MODE`;
}

export function createCategory(write: Write, fields: NewCategory): Promise<AdminCategory> {
  return write(async (tx) => readCategory(tx, await insertCategory(tx, fields)));
}

async function insertCategory(tx: Transaction, fields: NewCategory): Promise<number> {
  await lockCategories(tx);
  await refuseTaken(tx, fields);
  const slug = fields.slug ?? (await freeSlug(tx, "categories", slugOf(fields.name, "category")));
  // Plain SQL can insert ids that the sequence has yet to reach.
  const id = expr`setval('categories_id_seq', greatest(nextval('categories_id_seq'), (SELECT max(id) + 1 FROM categories)))`;
  const created = onlyRow(await orm(tx).insert(categories).values({ id, slug, name: fields.name }).returning());
  await setFields(tx, created.id, fields);
  return created.id;
}

/** The category of a product that names none: the shop's only one, which is made if there is none yet. */
export async function onlyCategoryId(tx: Transaction): Promise<number> {
  await lockCategories(tx);
  const [only, another] = await orm(tx).select({ id: categories.id }).from(categories).limit(2);
  if (another) throw badField(400, "categoryId", "must be given, because the shop has several categories.");
  return only?.id ?? insertCategory(tx, { name: "Products", nameVi: "Sản phẩm" });
}

/** Sets only the fields given, and only if each in `was` is still as the editor saw it. */
export function editCategory(write: Write, id: number, { was, ...fields }: CategoryEdit): Promise<AdminCategory> {
  return write(async (tx) => {
    await lockCategories(tx);
    const category = await readCategory(tx, id);
    const changed = changedFields(category, was, fields);
    if (changed.length > 0) throw conflict(changed, { category });
    await refuseTaken(tx, fields, category);
    await setFields(tx, id, fields);
    return readCategory(tx, id);
  });
}

async function refuseTaken(tx: Transaction, fields: Partial<CategoryFields>, own?: CategoryFields): Promise<void> {
  for (const field of ["name", "slug"] as const) {
    const value = fields[field];
    if (value && value !== own?.[field] && (await orm(tx).$count(categories, eq(categories[field], value))) > 0) {
      throw badField(409, field, `another category has ${quote(value)}.`);
    }
  }
}

async function setFields(tx: Transaction, id: number, fields: Partial<CategoryFields>): Promise<void> {
  const { picture, position, ...texts } = fields;
  const values = picture === undefined ? texts : { ...texts, pictureId: await pictureIdAt(tx, picture) };
  if (Object.keys(values).length > 0) await orm(tx).update(categories).set(values).where(eq(categories.id, id));
  if (position === undefined) return;
  const all = await orm(tx)
    .select({ id: categories.id })
    .from(categories)
    .orderBy(...CATEGORY_ORDER);
  const others = all.map((other) => other.id).filter((other) => other !== id);
  await tx`
    UPDATE categories c SET position = place - 1
    FROM unnest(${others.toSpliced(position, 0, id)}::integer[]) WITH ORDINALITY AS placed (id, place)
    WHERE c.id = placed.id AND position IS DISTINCT FROM place - 1`;
}

async function pictureIdAt(tx: Transaction, path: string | null): Promise<number> {
  if (path === null) return PLACEHOLDER_PICTURE_ID;
  const [picture] = await orm(tx).select().from(pictures).where(eq(pictures.large, path));
  if (!picture) throw badField(400, "picture", `the shop has no picture at ${quote(path)}. Upload it first.`);
  return picture.id;
}

/** Removes a category, after moving its products to `moveTo`. Without that, one that has products is refused. */
export async function removeCategory(write: Write, id: number, moveTo: number | undefined): Promise<void> {
  if (moveTo === id) throw badField(400, "moveTo", "must be another category.");
  for (let removed = false; !removed; ) {
    removed = await write(async (tx) => {
      if (moveTo && (await moveSomeProducts(tx, id, moveTo))) return false;
      // No product can join the category while this lock is held.
      await tx`SELECT FROM categories WHERE id = ${id} FOR UPDATE`;
      const { name, products } = await readCategory(tx, id);
      if (products > 0 && moveTo) return false;
      if (products > 0) {
        const detail = `${quote(name)} still has products, archived ones included. Choose a category to move them to.`;
        throw new Problem(409, detail, { products });
      }
      await orm(tx).delete(categories).where(eq(categories.id, id));
      return true;
    });
  }
}

/** Says whether there were any. */
async function moveSomeProducts(tx: Transaction, from: number, to: number): Promise<boolean> {
  const target = await tx`SELECT FROM categories WHERE id = ${to} FOR KEY SHARE`;
  if (target.count === 0) throw badField(400, "moveTo", "there is no such category.");
  const [{ ids }] = await tx<[{ ids: number[] }]>`
    SELECT ARRAY(SELECT id FROM products WHERE category_id = ${from} LIMIT ${MOVED_AT_ONCE}) AS ids`;
  await lockProducts(tx, tx`SELECT unnest(${ids}::integer[])`);
  await tx`UPDATE products SET category_id = ${to} WHERE id = ANY(${ids}) AND category_id = ${from}`;
  return ids.length > 0;
}
