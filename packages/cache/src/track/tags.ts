// The tags that the triggers in `postgres/derived-tags.ts` announce, and that tracked queries depend on.
//
//   sql#posts               any change to the table
//   sql#posts/title         a change to that column, in any row
//   sql#posts/+             a row was inserted or deleted
//   sql#posts:id=9f…        the same three for the rows with one key, where `/+` includes a row that
//   sql#posts:id=9f…/title  gained or lost the key
//   sql#posts:id=9f…/+
//   sql#posts!              a change that was too large to describe, such as TRUNCATE
import { hash } from "node:crypto";
import type { Column } from "./analysis/catalog.ts";
import type { Scan } from "./analysis/scans.ts";

export const PREFIX = "sql#";

/** A value with this tag is not stored, and nor is any that is made from it. It is a stamp from no epoch. */
export const UNCACHEABLE = "~stamp::0";

/** Nothing invalidates it. It tells `explain` which query a value was made from. */
export const QUERY_PREFIX = "sql?";

export const KEY_HASH_LENGTH = 12;

/** Past this many tags, a scan's keys no longer tell the columns apart. */
const MAX_FINE_TAGS = 100;

/** The rows whose `column` has one of the keys. */
export interface Rows {
  column: Column;
  keys: string[];
}

/** A key may be an address or a token, so its hash is keyed, and a tag in a header gives nothing away. */
const keyHash = (secret: string, key: string): string => hash("md5", secret + key).slice(0, KEY_HASH_LENGTH);

/** The tags of which a write must announce one to change what the scan reads. With no `rows`, it reads them all. */
export function scanTags({ table, columns }: Scan, rows: Rows[] | undefined, secret: string): string[] {
  const name = PREFIX + table.label;
  const used = columns === "all" || columns.size === Object.keys(table.columns).length ? undefined : [...columns];
  const keyCount = rows?.reduce((sum, { keys }) => sum + keys.length, 0) ?? 0;
  const tagsOf = (prefix: string, key?: Column): string[] =>
    used && keyCount * used.length <= MAX_FINE_TAGS
      ? [`${prefix}/+`, ...used.filter((column) => column !== key).map(({ label }) => `${prefix}/${label}`)]
      : [prefix];
  const tags = rows?.flatMap(({ column, keys }) =>
    keys.flatMap((key) => tagsOf(`${name}:${column.label}=${keyHash(secret, key)}`, column)),
  );
  return [`${name}!`, ...(tags ?? tagsOf(name))];
}

/** Every tag that the scan may be given, without its key. */
export function kindsOf({ table, columns }: Scan, keyColumns: Column[]): string[] {
  const name = PREFIX + table.label;
  const endings = ["", "/+", ...(columns === "all" ? [] : [...columns].map(({ label }) => `/${label}`))];
  const prefixes = [name, ...keyColumns.map(({ label }) => `${name}:${label}`)];
  return [`${name}!`, ...prefixes.flatMap((prefix) => endings.map((ending) => prefix + ending))];
}

/** The whole table's tag in place of one that names a key. */
export const widen = (tag: string): string => (tag.startsWith(PREFIX) ? tag.replace(/:.*/, "") : tag);

export const isDerived = (tag: string): boolean =>
  tag.startsWith(PREFIX) || tag.startsWith(QUERY_PREFIX) || tag === UNCACHEABLE;
