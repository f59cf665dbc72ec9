import { MAX_OPTIONS } from "@/lib/admin/products/limits";
import { slugOf } from "@/lib/admin/slugs";
import { excerpt, Unreadable } from "@/lib/spreadsheets/report";
import { digest, generateSku, nameKey, optionsKey } from "../names";
import { divideStock } from "../stock";
import type { Item, Variant } from "../types";
import { type Reading, readFlag, readPictureList } from "./cells";
import { ATTRIBUTE_NUMBERS, type CatalogLine } from "./columns";
import { countOf, readName, splitList, variantOf } from "./woocommerce-cells";

/** The option value of a variation that leaves an attribute blank, if its parent lists no values. */
const ANY = "Any";
/** Variants that one variation may become. */
const MAX_COMBINATIONS = 2500;

/** By the key of their names. A parent's cell is a list, and a variation's is one value. */
type Attributes = Map<string, { name: string; cell: string }>;

function attributesOf(line: CatalogLine): Attributes {
  const attributes = ATTRIBUTE_NUMBERS.flatMap((n) => {
    const name = readName(line[`attributeName${n}`]);
    return name ? [[nameKey(name), { name, cell: line[`attributeValue${n}`] ?? "" }] as const] : [];
  });
  return new Map(attributes);
}

/** The options are the attributes that the variations set, or leave for the shopper to choose. */
function optionsOf(parent: Attributes, variations: Attributes[]): { key: string; name: string; values: string[] }[] {
  return [...new Map([parent, ...variations].flatMap((attributes) => [...attributes]))].flatMap(([key, { name }]) => {
    const values = splitList(parent.get(key)?.cell).flatMap((value) => readName(value) ?? []);
    const isOption = variations.some((own) => own.get(key)?.cell || (own.has(key) && values.length > 1));
    return isOption ? { key, name, values: values.length > 0 ? values : [ANY] } : [];
  });
}

function combinationsOf(choices: string[][], label: string): string[][] {
  if (choices.reduce((count, values) => count * values.length, 1) > MAX_COMBINATIONS) {
    throw new Unreadable(label, `stands for more than ${MAX_COMBINATIONS} variants; give its blank attributes values`);
  }
  return choices.reduce<string[][]>((rows, values) => rows.flatMap((row) => values.map((v) => [...row, v])), [[]]);
}

/** A variation in “any size” becomes a variant for each size, so that an order names one. They divide its stock. */
function expand(variation: Variant, combinations: string[][], isBlank: boolean[]): Variant[] {
  const base = variation.sku ?? variation.generatedSku;
  const suffixOf = (value: string): string =>
    /^[a-z\d]+$/i.test(value) ? value : `${slugOf(value, "x").slice(0, 20)}-${digest(nameKey(value)).slice(0, 4)}`;
  const variants = combinations.map((options, index) => {
    const suffixes = options.filter((_, at) => isBlank[at]).map((value) => suffixOf(value).toUpperCase());
    // The first takes over the variant of an import that had not divided the variation.
    return { ...variation, options, sku: [base, ...suffixes].join("-"), generatedSku: index === 0 ? base : undefined };
  });
  if (typeof variation.stock === "number") divideStock(variation.stock, variants);
  return variants;
}

/** Variations without a count of their own sell from their parent's. */
function shareParentStock(item: Item, parent: CatalogLine, { report }: Reading): void {
  const count = countOf(parent);
  if (typeof count !== "number") return;
  const sharing = item.variants.filter(({ stock }) => stock === "counted");
  if (readFlag(parent.backorders)) {
    for (const variant of sharing) variant.stock = null;
    return;
  }
  divideStock(count, sharing);
  if (sharing.length < 2) return;
  report.skip(item, item.name ?? "", `has one stock of ${count}, which is divided among ${sharing.length} variants`);
}

export function addVariations(
  item: Item,
  parent: CatalogLine,
  lines: CatalogLine[],
  reading: Reading,
): Item | undefined {
  const { report } = reading;
  const attributes = lines.sort((a, b) => (Number(a.position) || 0) - (Number(b.position) || 0)).map(attributesOf);
  const options = optionsOf(attributesOf(parent), attributes);
  if (options.length > MAX_OPTIONS) return void report.skip(item, item.name ?? "", "has more than three options");
  // Without attribute columns, a file says nothing of options.
  const hasOptions = parent.attributeName1 !== undefined && lines.length > 0;
  item.optionNames = hasOptions ? options.map(({ name }) => name) : undefined;
  const values = attributes.map((own) => options.map(({ key }) => readName(own.get(key)?.cell)));
  // A variation that names its every value goes before one that leaves some open.
  const taken = new Set(values.map((own) => optionsKey(own.map((value) => value ?? ""))));
  const hasParentCount = typeof countOf(parent) === "number";

  function variantsOf(line: CatalogLine, own: (string | undefined)[]): Variant[] {
    const sku = line.sku === parent.sku ? "" : line.sku;
    const stock = line.stock || (hasParentCount ? "parent" : line.stock);
    const variant = variantOf({ ...line, sku, stock }, reading, item.hidden);
    variant.picture = readPictureList(line, line.images, report)[0]?.url;
    const named = hasOptions ? own.map((value) => value ?? ANY) : [];
    if (!line.id) variant.generatedSku = generateSku([parent.sku || (item.name ?? ""), ...named]);
    if (!hasOptions) return [variant];

    const choices = options.map((option, at) => (own[at] ? [own[at]] : option.values));
    const all = combinationsOf(choices, item.name ?? "");
    if (all.length === 1) return [{ ...variant, options: all[0] }];
    const free = all.filter((combination) => !taken.has(optionsKey(combination)));
    for (const combination of free) taken.add(optionsKey(combination));
    const open = excerpt(options.flatMap(({ name }, at) => (own[at] ? [] : name)).join(" and "));
    const divided = typeof variant.stock === "number" ? `, which divide its stock of ${variant.stock}` : "";
    const count = `${free.length} variant${free.length === 1 ? "" : "s"}`;
    report.skip(line, item.name ?? "", `is sold in any ${open}, so it becomes ${count}${divided}`);
    return expand(
      variant,
      free,
      own.map((value) => !value),
    );
  }

  item.variants = lines.flatMap((line, at) => report.attempt(line, () => variantsOf(line, values[at] ?? [])) ?? []);
  shareParentStock(item, parent, reading);
  return item;
}
