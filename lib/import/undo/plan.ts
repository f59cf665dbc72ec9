import { optionsKey } from "../names";
import { Batch, type Kept } from "../types";
import { type Change, type Changes, type GroupState, type ProductState, pick, type Sale, type State } from "./record";

/** The rows that a batch changed, as they are now, with every variant of their groups. */
export interface Present extends State {
  now: number;
  orderedIds: number[];
  /** Old values that cannot come back: SKUs and slugs that are taken, and categories that are gone. */
  unavailable: Record<string, unknown[]>;
}

export class Undo {
  batch = new Batch();
  deletedIds: number[] = [];
  restoredSales: (Sale & { productId: number })[] = [];
  kept: Kept[] = [];
  /** What a later undo can try again. */
  rest: Changes = { products: [], groups: [], newCategories: [] };
}

/** Together, these decide whether shoppers can tell a product's variants apart. */
const LAYOUT = ["groupId", "options", "position", "archived", "optionNames"];
const LABELS: Record<string, string> = {
  sku: "SKU",
  categoryId: "category",
  archived: "status",
  groupId: "product",
  optionNames: "option names",
  nameEn: "English name",
};
const describeFields = (fields: string[]): string =>
  new Intl.ListFormat("en-GB").format(fields.map((field) => LABELS[field] ?? field));

const saleKey = ({ price, endsAt }: Sale): string => `${price} ${endsAt}`;

/** The fields that no longer have these values. A sale that has run out is no edit, and nor is one of a price job. */
function editedFields<Row extends object>(values: Partial<Row>, row: Row, now: number): (keyof Row & string)[] {
  const ownSales = (sales: Sale[]) => sales.filter(({ jobId, endsAt }) => !jobId && endsAt > now).map(saleKey);
  const text = (field: string, value: unknown) => JSON.stringify(field === "sales" ? ownSales(value as Sale[]) : value);
  const fields = Object.keys(values) as (keyof Row & string)[];
  return fields.filter((field) => text(field, values[field]) !== text(field, row[field]));
}

/** Plans the undo, and leaves the layout of the `frozen` groups as it is. */
function planAround(frozen: Set<unknown>, changes: Changes, shop: Present): Undo {
  const undo = new Undo();
  const { batch, kept, rest } = undo;

  /** The old values that can come back. Any others are named, and go to `later`. */
  function revert<Row extends object>(
    change: Change<Row>,
    row: Row,
    later: Change<Row>[],
    subject: Omit<Kept, "reason">,
    isFrozen: boolean,
  ) {
    const { id, before = {} as Partial<Row>, after = {} } = change;
    const [edited, differing] = [editedFields(after, row, shop.now), editedFields(before, row, shop.now)];
    const free = (Object.keys(before) as typeof edited).filter(
      (field) =>
        !edited.includes(field) &&
        !(isFrozen && LAYOUT.includes(field)) &&
        !shop.unavailable[field]?.includes(before[field]),
    );
    const held = differing.filter((field) => !free.includes(field));
    if (held.length > 0) {
      kept.push({ ...subject, reason: `keeps its ${describeFields(held)}, because of a later change` });
      later.push({ id, before: pick(before, held), after: pick(after, held) });
    }
    return pick(before, free);
  }

  function remove(change: Change<ProductState>, row: ProductState): void {
    const { id, sku } = row;
    const isOrdered = shop.orderedIds.includes(id);
    const edited = editedFields(change.after ?? {}, row, shop.now).filter((field) => !isOrdered || field !== "stock");
    if (edited.length > 0 || frozen.has(row.groupId)) {
      kept.push({
        id,
        sku,
        reason: `is not removed, because its ${describeFields(edited) || "product"} changed later`,
      });
      rest.products.push(change);
    } else if (isOrdered) {
      kept.push({ id, sku, reason: "has been ordered, so it is archived and not removed" });
      batch.products.push({ id, archived: true });
    } else undo.deletedIds.push(id);
  }

  function restore(change: Change<ProductState>, row: ProductState): void {
    const { id, sku } = row;
    const isFrozen = frozen.has(row.groupId) || frozen.has(change.before?.groupId);
    const { picture, sales, ...patch } = revert(change, row, rest.products, { id, sku }, isFrozen);
    if (Object.keys(patch).length > 0) batch.products.push({ id, ...patch });
    if (picture !== undefined) batch.variantPictures.push({ productId: id, url: picture });
    if (!sales) return;
    const without = (some: Sale[], others: Sale[]) =>
      some.filter((one) => !others.some((other) => other.id === one.id));
    const imported = change.after?.sales ?? [];
    // By value, since the undo of a later import brings a sale back under a new id.
    const added = without(imported, sales).map(saleKey);
    for (const sale of row.sales) if (!sale.jobId && added.includes(saleKey(sale))) batch.endedSaleIds.push(sale.id);
    undo.restoredSales.push(...without(sales, imported).map((sale) => ({ ...sale, productId: id })));
  }

  for (const change of changes.products) {
    const row = shop.products.get(change.id);
    if (row) (change.before ? restore : remove)(change, row);
  }
  const hasRest = rest.products.length > 0;
  const memberIds = new Map(Array.from(shop.products.values(), ({ id, groupId }) => [groupId, id]));
  for (const change of changes.groups) {
    const { id, before, after } = change;
    const row = shop.groups.get(id);
    if (hasRest && !(before && after)) rest.groups.push(change);
    if (!before) batch.vacatedGroupIds.push(id);
    else if (!after) {
      const isNeeded = !row && batch.products.some(({ groupId }) => groupId === id);
      if (!isNeeded || shop.unavailable.slug?.includes(before.slug)) continue;
      const { gallery, ...group } = before as GroupState;
      batch.newGroups.push(group);
      batch.galleries.push({ groupId: id, pictures: gallery });
    } else if (row) {
      const subject = { id: memberIds.get(id) ?? 0, sku: row.slug };
      const { gallery, ...patch } = revert(change, row, rest.groups, subject, frozen.has(id));
      if (Object.keys(patch).length > 0) batch.groups.push({ id, ...patch });
      if (gallery) batch.galleries.push({ groupId: id, pictures: gallery });
    }
  }
  return undo;
}

/** The groups that would be missing, or have a variant on sale without a combination of options of its own. */
function brokenGroups({ batch, deletedIds }: Undo, shop: Present): number[] {
  const optionNames = new Map<number, string[]>();
  for (const group of [...shop.groups.values(), ...batch.newGroups, ...batch.groups]) {
    if (group.optionNames) optionNames.set(group.id, group.optionNames);
  }
  const products = new Map(shop.products);
  for (const id of deletedIds) products.delete(id);
  for (const patch of batch.products) products.set(patch.id, { ...(products.get(patch.id) as ProductState), ...patch });
  const seen = new Set<string>();
  return [...products.values()].flatMap(({ groupId, options, archived }) => {
    if (groupId === null || (archived && optionNames.has(groupId))) return [];
    const key = `${groupId} ${optionsKey(options)}`;
    const fits = options.length === optionNames.get(groupId)?.length && !seen.has(key);
    seen.add(key);
    return fits ? [] : groupId;
  });
}

/** Puts back each value that is still as the batch left it, and removes what the batch created and nobody has touched. */
export function planUndo(changes: Changes, shop: Present): Undo {
  const frozen = new Set<unknown>();
  for (const { id, before, after } of changes.groups) {
    const row = shop.groups.get(id);
    if (!before && after && row && editedFields(after, row, shop.now).length > 0) frozen.add(id);
  }
  // Freezing one group can break another, which was to give it a variant back.
  for (;;) {
    const undo = planAround(frozen, changes, shop);
    const broken = brokenGroups(undo, shop).filter((id) => !frozen.has(id));
    if (broken.length === 0) return undo;
    for (const id of broken) frozen.add(id);
  }
}
