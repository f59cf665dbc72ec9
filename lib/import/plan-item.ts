import { type Report, Unreadable } from "@/lib/spreadsheets/report";
import { type Categories, DEFAULT_CATEGORY } from "./categories";
import { descriptionHtml, descriptionText } from "./description";
import { NOT_PUBLISHED } from "./formats/shopify";
import type { Match, Pair } from "./match";
import { oneLine } from "./names";
import { checkOptions, keepsOptions, positionsOf } from "./plan-options";
import { planSale } from "./plan-sales";
import { stockAfter } from "./stock";
import { type Stored, salePriceOf } from "./stored";
import type { Batch, GroupRow, Item, Outcome, ProductRow } from "./types";

export interface Planning {
  batch: Batch;
  stored: Stored;
  report: Report;
  now: number;
  categories: Categories;
  nextCategoryId(): number;
  nextGroupId(): number;
  nextProductId(): number;
}

/** What the variants of a product have in common. */
type Shared = Pick<ProductRow, "name" | "description" | "categoryId">;

/** The values of `wanted` that are given, and that differ from the row's. */
function differences<Row extends object>(row: Row, wanted: Partial<Row>): Partial<Row> {
  const entries = Object.entries(wanted).filter(([column, value]) => {
    const present = row[column as keyof Row];
    return (
      value !== undefined &&
      (Array.isArray(value) ? value.join("\n") !== (present as string[]).map(oneLine).join("\n") : value !== present)
    );
  });
  return Object.fromEntries(entries) as Partial<Row>;
}

/** A value that reads as the shop's own export would give it is no edit, however the shop has spaced it. */
function sharedOf(
  { name, description, category }: Item,
  present: Shared | undefined,
  { categories, nextCategoryId }: Planning,
): Shared {
  const categoryOf = (named: string): number =>
    categories.find(named, present?.categoryId) ?? categories.add(named, nextCategoryId());
  const isSameText = description === undefined || (present && description === descriptionHtml(present.description));
  return {
    name: present && (name === undefined || name === oneLine(present.name)) ? present.name : (name ?? ""),
    description: isSameText ? (present?.description ?? "") : descriptionText(description),
    categoryId: present && category === undefined ? present.categoryId : categoryOf(category ?? DEFAULT_CATEGORY),
  };
}

/** Adds to the batch whatever makes the shop agree with an item. */
export function planItem(match: Match, planning: Planning): Outcome[] {
  const { item, pairs, group, slug } = match;
  const { batch, report, stored } = planning;
  const lead = group?.members[0] ?? pairs.find(({ product }) => product)?.product;
  const hadOptions = group !== undefined && group.optionNames.length > 0;
  const present = lead && {
    name: hadOptions ? group.name : lead.name,
    description: lead.description,
    categoryId: lead.categoryId,
  };
  // A row of a plain sheet that means one variant of several does not speak for the others.
  const isOneOfSeveral = hadOptions && !item.handle && !item.optionNames;
  const shared = sharedOf(isOneOfSeveral ? { row: item.row, pictures: [], variants: [] } : item, present, planning);
  const edited = present ? differences(present, shared) : shared;
  if (!present && !shared.name) throw new Unreadable(item.handle ?? "", "is new, and has no title");

  const optionNames = item.optionNames ?? group?.optionNames ?? [];
  const target =
    slug === undefined ? undefined : { id: group?.id ?? planning.nextGroupId(), slug, name: shared.name, optionNames };
  const groupEdit = group
    ? differences<GroupRow>(group, {
        slug,
        optionNames: item.optionNames,
        // A product that gains options shows its group's name from then on.
        name: hadOptions || !item.optionNames?.length ? edited.name : shared.name,
      })
    : {};
  const groupChanges = Object.keys(groupEdit);
  if (group && groupChanges.length > 0) batch.groups.push({ id: group.id, ...groupEdit });
  if (target && !group) batch.newGroups.push(target);
  batch.vacatedGroupIds.push(...match.vacated.map(({ id }) => id));

  function update(product: ProductRow, wanted: Partial<ProductRow>): Outcome {
    const patch = differences(product, wanted);
    const changes = Object.keys(patch);
    if (changes.length > 0) batch.products.push({ id: product.id, ...patch });
    const row = { ...product, ...patch };
    const salePrice = salePriceOf(row, stored, planning.now);
    return { row, salePrice, group: target, changes: [...new Set([...changes, ...groupChanges])] };
  }

  function create({ variant, sku }: Pair, wanted: Partial<ProductRow>): Outcome {
    const blank = {
      id: planning.nextProductId(),
      sku,
      ...shared,
      price: variant.price ?? 0,
      stock: null,
      archived: false,
      archivedAlone: false,
      groupId: null,
      options: [],
      position: 0,
    };
    const row = { ...blank, ...differences<ProductRow>(blank, wanted) };
    batch.newProducts.push(row);
    return { row, group: target, changes: ["new"] };
  }

  const groupId = target?.id ?? null;
  const positions = positionsOf(match);
  const outcomes = pairs.map((pair, index) => {
    const { variant, product, sku } = pair;
    const { price, options, hidden } = variant;
    const archived = hidden === undefined ? undefined : hidden !== false;
    const wanted = {
      sku,
      price,
      options,
      archived,
      groupId,
      stock: stockAfter(variant.stock, product?.stock),
      position: isOneOfSeveral ? undefined : positions[index],
    };
    const outcome = product
      ? update(product, { ...(product.groupId === groupId ? edited : shared), ...wanted })
      : create(pair, wanted);
    if (hidden && !product?.archived) report.skip(variant, outcome.row.sku, `${hidden}, so it is archived`);
    else if (hidden === NOT_PUBLISHED) report.skip(variant, outcome.row.sku, `${hidden}, so it stays archived`);
    if (variant.stock === "counted" && typeof product?.stock !== "number") {
      report.skip(variant, outcome.row.sku, "has its stock tracked but no count, so it is sold out until it gets one");
    }
    const sales = stored.sales.get(outcome.row.id) ?? [];
    const saleChanges = report.attempt(variant, () => planSale(variant, outcome.row, sales, planning));
    if (saleChanges && product) outcome.changes.push("sale");
    if (saleChanges) outcome.salePrice = variant.sale?.price;
    const url = variant.picture || ((isOneOfSeveral || !target) && item.pictures[0]?.url) || variant.picture;
    if (url !== undefined) batch.variantPictures.push({ productId: outcome.row.id, url });
    return outcome;
  });
  if (isOneOfSeveral) return outcomes;

  const fit = keepsOptions(group?.optionNames ?? [], optionNames);
  // A status reaches the variants that the file leaves out if it hides the product, is all that the file gives, or is an edit.
  const isRestored = item.hidden === false && (pairs.length === 0 || item.isEdit) && lead?.archived;
  if (item.hidden && group && lead?.archived === false) batch.hiddenGroupIds.push(group.id);
  for (const product of match.leftovers) {
    if (!fit) report.skip(item, product.sku, "does not fit its product's new options, so it is archived");
    const staysRemoved = product.archivedAlone && !lead?.archivedAlone;
    const archived = item.hidden ? true : isRestored ? staysRemoved : undefined;
    const outcome = update(product, fit ? { ...edited, archived } : { archived: true, groupId: null, options: [] });
    outcomes.push({ ...outcome, isLeftover: pairs.length > 0 });
  }
  if (target) checkOptions(outcomes, match, target, report);
  if (target && (item.pictures.length > 0 || item.clearsPictures))
    batch.galleries.push({ groupId: target.id, pictures: item.pictures });
  return outcomes;
}
