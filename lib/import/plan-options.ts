import { describePlace, type Report } from "@/lib/spreadsheets/report";
import type { Match } from "./match";
import { nameKey, optionsKey } from "./names";
import type { GroupRow, Outcome } from "./types";

/** Whether option values that were given for the old names still hold. A renamed option keeps them, and a moved one does not. */
export function keepsOptions(before: string[], after: string[]): boolean {
  const old = before.map(nameKey);
  return old.length === after.length && after.every((name, index) => [index, -1].includes(old.indexOf(nameKey(name))));
}

export function isInOrder(places: { position: number; id: number }[]): boolean {
  return places.every((place, index) => {
    const before = places[index - 1];
    return !before || (before.position - place.position || before.id - place.id) < 0;
  });
}

/** Each variant's position. The file's order is taken if it lists them all; else new variants go last. */
export function positionsOf({ item, pairs, group, leftovers }: Match): (number | undefined)[] {
  const members = group?.members ?? [];
  let next = members.reduce((last, { position }) => Math.max(last, position + 1), 0);
  const places = pairs.map(({ product }) =>
    product?.groupId === (group?.id ?? null) ? product : { position: next++, id: 0 },
  );
  const isReordered = !item.keepsOrder && leftovers.every(({ archived }) => archived) && !isInOrder(places);
  return places.map(({ position }, index) => (isReordered ? index : position));
}

const CHECKED = ["new", "options", "optionNames", "groupId", "archived"];

/** A variant that goes on sale, joins a group or changes its options needs a value for each option, and a combination of its own. */
export function checkOptions(
  outcomes: Outcome[],
  { pairs }: Match,
  { id, optionNames }: GroupRow,
  report: Report,
): void {
  const indexes = new Map<string, number[]>();
  for (const [index, { row }] of outcomes.entries()) {
    const key = optionsKey(row.options);
    if (row.groupId === id && !row.archived) indexes.set(key, [...(indexes.get(key) ?? []).slice(0, 1), index]);
  }
  for (const [index, { variant }] of pairs.entries()) {
    const { row, changes } = outcomes[index] as Outcome;
    if (row.archived || !changes.some((change) => CHECKED.includes(change))) continue;
    const [first, last] = indexes.get(optionsKey(row.options)) ?? [];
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
