import { describePlace, type Report, Unreadable } from "../price-files/report";
import { type Categories, DEFAULT_CATEGORY } from "./categories";
import { descriptionHtml, descriptionText } from "./description";
import { type Match, optionsKey, type Pair } from "./match";
import { nameKey, oneLine } from "./names";
import { planSale } from "./plan-sales";
import type { Stored } from "./stored";
import type { Batch, GroupRow, Item, ProductRow } from "./types";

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

/** A variant as it is to be, and the columns that change. */
export interface Outcome {
  row: ProductRow;
  changes: string[];
  /** The file does not name it, so it counts only if it changes. */
  isLeftover?: boolean;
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

/** Whether option values that were given for the old names still hold. A renamed option keeps them, and a moved one does not. */
function keepsOptions(before: string[], after: string[]): boolean {
  const old = before.map(nameKey);
  return old.length === after.length && after.every((name, index) => [index, -1].includes(old.indexOf(nameKey(name))));
}

/** Each variant's position. The file's order is taken if it lists them all; else new variants go last. */
function positionsOf({ pairs, group, leftovers }: Match): (number | undefined)[] {
  const members = group?.members ?? [];
  let next = members.reduce((last, { position }) => Math.max(last, position + 1), 0);
  const places = pairs.map(({ product }) =>
    product?.groupId === (group?.id ?? null) ? product : { position: next++, id: 0 },
  );
  const isInOrder = places.every((place, index) => {
    const before = places[index - 1];
    return !before || (before.position - place.position || before.id - place.id) < 0;
  });
  const isWhole = leftovers.every(({ archived }) => archived);
  return places.map(({ position }, index) => (isWhole && !isInOrder ? index : position));
}

function stockOf({ variant: { stock }, product }: Pair): number | null | undefined {
  return stock === "some" ? product?.stock || null : stock;
}

/** Every variant that joins a group or changes its options needs a value for each option, and a combination of its own. */
function checkOptions(outcomes: Outcome[], { pairs }: Match, { id, optionNames }: GroupRow, report: Report): void {
  const indexes = new Map<string, number[]>();
  for (const [index, { row }] of outcomes.entries()) {
    const key = optionsKey(row.options);
    if (row.groupId === id && !row.archived) indexes.set(key, [...(indexes.get(key) ?? []).slice(0, 1), index]);
  }
  for (const [index, { variant }] of pairs.entries()) {
    const { row, changes } = outcomes[index] as Outcome;
    if (!changes.some((change) => ["new", "options", "groupId"].includes(change))) continue;
    const [first, last] = row.archived ? [] : (indexes.get(optionsKey(row.options)) ?? []);
    const twin = index === first ? (last !== undefined && !pairs[last] ? last : undefined) : first;
    if (row.options.length !== optionNames.length || row.options.includes("")) {
      const needed =
        optionNames.length > 0
          ? `needs one value for each option: ${optionNames.join(", ")}`
          : "has option values, but its product's first row names no option";
      report.fault(variant, row.options.join(", ") || row.sku, needed);
    } else if (twin !== undefined) {
      const other = pairs[twin] ? describePlace(pairs[twin].variant) : `the shop's ${outcomes[twin]?.row.sku}`;
      report.fault(
        variant,
        row.options.join(", ") || row.sku,
        `has the same options as ${other}; no shopper could tell them apart`,
      );
    }
  }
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
    return { row: { ...product, ...patch }, changes: [...new Set([...changes, ...groupChanges])] };
  }

  function create({ variant, sku }: Pair, wanted: Partial<ProductRow>): Outcome {
    const blank = {
      id: planning.nextProductId(),
      sku,
      ...shared,
      price: variant.price ?? 0,
      stock: null,
      archived: false,
      groupId: null,
      options: [],
      position: 0,
    };
    const row = { ...blank, ...differences<ProductRow>(blank, wanted) };
    batch.newProducts.push(row);
    return { row, changes: ["new"] };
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
      stock: stockOf(pair),
      position: isOneOfSeveral ? undefined : positions[index],
    };
    const outcome = product
      ? update(product, { ...(product.groupId === groupId ? edited : shared), ...wanted })
      : create(pair, wanted);
    if (hidden && !product?.archived) report.skip(variant, outcome.row.sku, `${hidden}, so it is archived`);
    if (
      report.attempt(variant, () => planSale(variant, outcome.row, stored.sales.get(outcome.row.id) ?? [], planning)) &&
      product
    )
      outcome.changes.push("sale");
    const url = variant.picture ?? (isOneOfSeveral || !target ? item.pictures[0]?.url : undefined);
    if (url) batch.variantPictures.push({ productId: outcome.row.id, url });
    return outcome;
  });
  if (isOneOfSeveral) return outcomes;

  const fit = keepsOptions(group?.optionNames ?? [], optionNames);
  for (const product of match.leftovers) {
    if (!fit)
      report.skip(
        item,
        product.sku,
        "is not in the file, and does not fit its product's new options, so it is archived",
      );
    const archived = item.hidden
      ? true
      : pairs.length === 0 && item.hidden === false && lead?.archived
        ? false
        : undefined;
    outcomes.push({
      ...update(product, fit ? { ...edited, archived } : { archived: true, groupId: null, options: [] }),
      isLeftover: pairs.length > 0,
    });
  }
  if (target) checkOptions(outcomes, match, target, report);
  if (target && item.pictures.length > 0) batch.galleries.push({ groupId: target.id, pictures: item.pictures });
  return outcomes;
}
