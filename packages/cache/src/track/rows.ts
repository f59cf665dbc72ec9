// Turns a query's filters and parameters into the keys of the rows that it reads.
import { identifier, literal, type Sql } from "../postgres/connect.ts";
import type { KeyType } from "./analysis/catalog.ts";
import type { Filter, Match } from "./analysis/filters.ts";
import { keysOf } from "./analysis/keys.ts";
import type { Origin, Scan } from "./analysis/scans.ts";
import type { Rows } from "./tags.ts";

/** A scan with more keys than this depends on its table's columns. */
export const MAX_KEYS = 200;

/**
 * The values that a join leads on from: those of one column, in the rows that an earlier scan reads. They are read from
 * the primary while the query runs. If they change in between, so does a tag of that scan.
 */
async function joinedKeys(sql: Sql, { scan, column }: Origin, rows: Rows[]): Promise<string[] | undefined> {
  const wanted = rows.filter(({ keys }) => keys.length > 0);
  if (wanted.every((each) => each.column === column)) return wanted.flatMap(({ keys }) => keys);
  // The cache's own role may be shown other rows than the app's.
  if (scan.table.policies) return undefined;
  const conditions = wanted.map((each) => `${identifier(each.column.name)} IN (${each.keys.map(literal)})`);
  const found = await sql
    .unsafe(
      `SELECT ${identifier(column.name)}::text FROM ${scan.table.sqlName} WHERE ${conditions.join(" OR ")} LIMIT ${MAX_KEYS + 1}`,
    )
    .values()
    .catch(() => undefined);
  return found && found.length <= MAX_KEYS ? [...new Set(found.flat())].filter((key) => key !== null) : undefined;
}

/** A scan that is missing from the result, or is undefined in it, may read any row. */
export async function rowsOf(sql: Sql, filters: readonly Filter[], parameters: readonly unknown[]) {
  const found = new Map<Scan, Promise<Rows[] | undefined>>();

  async function keysFor(match: Match): Promise<string[] | undefined> {
    if ("given" in match) return keysOf(match.given, parameters, match.column.keyType as KeyType);
    const rows = await found.get(match.joined.scan);
    return rows && joinedKeys(sql, match.joined, rows);
  }

  async function rowsFor({ matches }: Filter): Promise<Rows[] | undefined> {
    const keys = await Promise.all(matches.map(keysFor));
    if (!keys.every((each) => each !== undefined) || keys.flat().length > MAX_KEYS) return undefined;
    return matches.map(({ column }, at) => ({ column, keys: keys[at] as string[] }));
  }

  for (const filter of filters) found.set(filter.scan, rowsFor(filter));
  return new Map(await Promise.all([...found].map(async ([scan, rows]) => [scan, await rows] as const)));
}
