import { and, eq } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { isAnyOf, onlyRow, orm } from "@/db/orm";
import { productGroups, products } from "@/db/schema/catalog";
import { lockProducts } from "@/db/transaction";
import { quote } from "@/lib/platform/http/parse";
import { badField, Problem } from "@/lib/platform/http/problem";
import type { Write } from "@/lib/platform/stores";
import { changedFields, conflict } from "../conflict";
import { queueGalleries, queueVariantPictures } from "../pictures/queue";
import { freeSlug, slugOf } from "../slugs";
import { explain, insertProduct, updateProduct } from "./edit";
import { editSales, type SalesEdit } from "./edit-sales";
import type { NewProduct } from "./fields";
import type { GroupEdit, GroupFields, NewGroup, VariantEdit } from "./group-fields";
import { refuseBadOptions } from "./options";
import { type Group, readGroup, type Variant } from "./read-group";

export function createGroup(write: Write, { variants, ...fields }: NewGroup): Promise<Group> {
  if (variants.some(({ id }) => id)) throw badField(400, "variants", "a new product's variants cannot have an id.");
  const [first, ...others] = variants as [VariantEdit, ...VariantEdit[]];
  const { name, categoryId } = fields;
  return write(async (tx) => {
    const id = await insertProduct(tx, { name, categoryId, sku: first.sku, price: first.price } as NewProduct);
    return applyEdit(tx, id, { ...fields, was: {}, variants: [{ ...first, id, was: {} }, ...others] });
  }).catch(explain);
}

/** Changes the group of product `id`, all or nothing. Fields and variants that the edit does not name are left alone. */
export function editGroup(write: Write, id: number, edit: GroupEdit): Promise<Group> {
  return write((tx) => applyEdit(tx, id, edit)).catch(explain);
}

async function applyEdit(tx: Transaction, id: number, edit: GroupEdit): Promise<Group> {
  const before = await lockGroup(tx, id);
  refuseConflicts(before, edit);
  const { variants, optionNames, gallery } = edit;
  const wanted = { ...before, ...edit };
  const groupId = await saveGroupRow(tx, before, wanted);
  if (groupId !== before.groupId) await orm(tx).update(products).set({ groupId }).where(eq(products.id, id));
  await setSharedFields(tx, before, edit);

  const { name, nameEn, description, descriptionVi, categoryId } = wanted;
  let last = Math.max(...before.variants.map(({ position }) => position));
  const pictures = [];
  const salesEdits: SalesEdit[] = [];
  for (const [place, { id, was: _, picture, sales, ...own }] of variants.entries()) {
    if (id) await updateProduct(tx, variantOf(before, id), own);
    const row = { name, nameEn, description, descriptionVi, categoryId, groupId, ...own } as NewProduct;
    const productId = id ?? (await insertProduct(tx, { ...row, position: own.position ?? ++last }));
    if (picture !== undefined) pictures.push({ productId, url: picture });
    const variant = { ...(id && variantOf(before, id)), ...own, id: productId };
    if (sales) salesEdits.push({ ...variant, path: `variants.${place}.sales`, wanted: sales } as SalesEdit);
  }
  await editSales(tx, salesEdits);
  await queueVariantPictures(tx, pictures);
  if (groupId && gallery) await queueGalleries(tx, [{ groupId, pictures: gallery }]);

  const after = await readGroup(tx, id);
  // What plain SQL has stored must not stand in the way of a new price.
  const touchesOptions = variants.some(({ id, options, archived }) => options || !id || archived === false);
  if (optionNames || touchesOptions) refuseBadOptions(after, before);
  const unknown = Object.keys(after.previews).find((url) => url.startsWith("/") && !after.previews[url]?.small);
  if (unknown) throw new Problem(400, `The shop has no picture at ${quote(unknown)}. Upload it first.`);
  return after;
}

async function lockGroup(tx: Transaction, id: number): Promise<Group> {
  await lockProducts(tx, tx`SELECT ${id}::integer`);
  const groupId = tx`(SELECT group_id FROM products WHERE id = ${id})`;
  await tx`SELECT FROM product_groups WHERE id = ${groupId} FOR NO KEY UPDATE`;
  await lockProducts(tx, tx`SELECT id FROM products WHERE group_id = ${groupId}`);
  return readGroup(tx, id);
}

function variantOf(group: Group, id: number): Variant {
  const variant = group.variants.find((other) => other.id === id);
  if (!variant) throw badField(409, "variants", `product ${id} is not a variant of this product.`);
  return variant;
}

function refuseConflicts(group: Group, { was, variants, ...fields }: GroupEdit): void {
  const changed = [
    ...changedFields(group, was, fields),
    ...variants.flatMap(({ id, was, ...own }) =>
      id ? changedFields(variantOf(group, id), was, own).map((name) => `${id}.${name}`) : [],
    ),
  ];
  if (changed.length > 0) throw conflict(changed, { group });
}

async function setSharedFields(tx: Transaction, before: Group, edit: GroupEdit): Promise<void> {
  const ids = before.variants.map(({ id }) => id);
  for (const field of ["name", "nameEn", "categoryId", "description", "descriptionVi"] as const) {
    if (edit[field] === undefined) continue;
    // A variant can have a description of its own, which the editor has not seen and must not replace.
    const wasShown = field.startsWith("description") ? eq(products[field], before[field]) : undefined;
    await orm(tx)
      .update(products)
      .set({ [field]: edit[field] })
      .where(and(isAnyOf(products.id, ids), wasShown));
  }
}

/** Returns the group's id. An ordinary product gets a group only when it first has something to keep there. */
async function saveGroupRow(tx: Transaction, before: Group, wanted: GroupFields): Promise<number | null> {
  const { name, nameEn, optionNames, gallery } = wanted;
  if (!before.groupId && !wanted.slug && optionNames.length + gallery.length === 0) return null;
  const slug = wanted.slug || before.slug || (await freeSlug(tx, "product_groups", slugOf(name, "product")));
  const values = { slug, name, nameEn, optionNames };
  if (before.groupId) {
    await orm(tx).update(productGroups).set(values).where(eq(productGroups.id, before.groupId));
    return before.groupId;
  }
  return onlyRow(await orm(tx).insert(productGroups).values(values).returning()).id;
}
