// Finds the equalities that confine a scan to the rows with certain keys.
import type { Catalog, Column } from "./catalog.ts";
import { type Given, givenBy } from "./keys.ts";
import { type Node, nodesOf, withoutRelabel } from "./node-tree.ts";
import { type Origin, originOf, originOfOutput, type Scan, type Select } from "./scans.ts";

/** A key column, and what it must equal: given values, or a column of the rows that another scan reads. */
export type Match = { column: Column; given: Given[] } | { column: Column; joined: Origin };

/** Only the rows that satisfy one of the matches can affect the result. */
export interface Filter {
  scan: Scan;
  matches: Match[];
}

/** `=` among the integer types, and for text, uuid and enums, from `pg_operator.dat`. */
const EQUALITIES = ["15", "94", "96", "410", "416", "532", "533", "1862", "1868", "98", "2972", "3516"];
/** From `JoinType`: the sides whose rows a join drops if they fail its `ON`. */
const FILTERED_SIDES: Record<string, string[]> = { 0: ["larg", "rarg"], 1: ["rarg"], 3: ["larg"] };
const [IN_SUBLINK, SUBLINK_PARAM] = ["2", "2"];

/** The numbers of the items in a part of a `FROM`. */
function itemsIn(part: Node): string[] {
  const children = [part.larg, part.rarg, part.fromlist].flatMap(nodesOf);
  return [...(part.rtindex ? [part.rtindex as string] : []), ...children.flatMap(itemsIn)];
}

function filtersOf(select: Select, { looseCollations }: Catalog): Filter[] {
  const isEquality = (node: Node): boolean =>
    EQUALITIES.includes(node.opno as string) && !looseCollations.includes(node.inputcollid as string);

  function filter(key: Origin | undefined, given: Given[] | undefined, joined?: Origin): Filter[] {
    if (!key?.canFilter || key.column.keyRank === null) return [];
    const { scan, column } = key;
    if (given) return [{ scan, matches: [{ column, given }] }];
    return joined?.column.keyType === column.keyType ? [{ scan, matches: [{ column, joined }] }] : [];
  }

  /** `items` are those that lose their rows where the condition is not true. */
  function inCondition(node: Node, items: string[]): Filter[] {
    const keyIn = (side: Node): Origin | undefined =>
      items.includes(withoutRelabel(side).varno as string) ? originOf(side, select) : undefined;
    const args = nodesOf(node.args);
    if (node.boolop === "and") return args.flatMap((arg) => inCondition(arg, items));
    if (node.boolop === "or") {
      const arms = args.map((arg) => inCondition(arg, items));
      return [...new Set(arms[0]?.map(({ scan }) => scan))].flatMap((scan) => {
        const found = arms.map((arm) => arm.filter((each) => each.scan === scan).sort(byRank)[0]);
        return found.every((each) => each !== undefined)
          ? [{ scan, matches: found.flatMap((each) => each.matches) }]
          : [];
      });
    }
    if (node.node === "SUBLINK" && node.subLinkType === IN_SUBLINK) {
      const test = node.testexpr as Node;
      const [left, right] = nodesOf(test.args) as [Node, Node];
      if (test.node !== "OPEXPR" || !isEquality(test) || withoutRelabel(right).paramkind !== SUBLINK_PARAM) return [];
      const output = originOfOutput(select.subqueries.get(node.subselect as Node) as Select, "1");
      return [...filter(keyIn(left), undefined, output), ...filter(output, undefined, originOf(left, select))];
    }
    if (!isEquality(node)) return [];
    const [left, right] = args as [Node, Node];
    if (node.node === "SCALARARRAYOPEXPR" && node.useOr === "true") return filter(keyIn(left), givenBy(right, true));
    if (node.node !== "OPEXPR") return [];
    return [
      ...filter(keyIn(left), givenBy(right, false), originOf(right, select)),
      ...filter(keyIn(right), givenBy(left, false), originOf(left, select)),
    ];
  }

  function inFrom(part: Node): Filter[] {
    const sides = part.node === "FROMEXPR" ? ["fromlist"] : (FILTERED_SIDES[part.jointype as string] ?? []);
    const items = sides.flatMap((side) => nodesOf(part[side])).flatMap(itemsIn);
    return [
      ...nodesOf(part.quals).flatMap((condition) => inCondition(condition, items)),
      ...[part.larg, part.rarg, part.fromlist].flatMap(nodesOf).flatMap(inFrom),
    ];
  }

  return nodesOf(select.query.jointree).flatMap(inFrom);
}

/** A guess at how many rows pass. A join from a known row beats a given value, as a post beats a tenant. */
function rankOf({ matches }: Filter): number {
  const ranks = matches.map((match) => {
    const rank = 3 * (match.column.keyRank as number);
    return "given" in match ? rank + 1 : rank + (match.column.keyRank === 0 ? 2 : 0);
  });
  return Math.max(...ranks);
}

const byRank = (a: Filter, b: Filter): number => rankOf(a) - rankOf(b);

/** The best filter of each scan that has one. A filter joins only to scans that come before it, so none rests on itself. */
export function chooseFilters(selects: readonly Select[], catalog: Catalog): Filter[] {
  const candidates = selects.flatMap((select) => filtersOf(select, catalog)).sort(byRank);
  const chosen = new Map<Scan, Filter>();
  const isReady = ({ scan, matches }: Filter): boolean =>
    !chosen.has(scan) && matches.every((match) => "given" in match || chosen.has(match.joined.scan));
  for (let next = candidates.find(isReady); next; next = candidates.find(isReady)) chosen.set(next.scan, next);
  return [...chosen.values()];
}
