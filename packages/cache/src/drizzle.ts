import { getTableColumns, getTableName } from "drizzle-orm";
import { CasingCache } from "drizzle-orm/casing";
import { getTableConfig, type PgTable } from "drizzle-orm/pg-core";
import { type CacheConfig, PLACEHOLDER, type Rule, uniqueKey } from "./config.ts";

type ColumnOf<Table extends PgTable> = keyof Table["_"]["columns"] & string;

type Placeholders<Tag> = Tag extends `${string}{${infer Name}}${infer Rest}` ? Name | Placeholders<Rest> : never;

/** The rule that `Given` must be: its columns and placeholders are the table's properties, or its own computed names. */
type Checked<Given extends Rule, Column extends string> =
  | Column
  | (keyof Given["computed"] & string) extends infer Known extends string
  ? Rule<Known> &
      ([Placeholders<Given["tags"][number]>] extends [Known]
        ? unknown
        : { unknownColumn: Exclude<Placeholders<Given["tags"][number]>, Known> })
  : never;

type Watch = <Table extends PgTable, const Rules extends readonly Rule[]>(
  table: Table,
  ...rules: Rules & { [At in keyof Rules]: Checked<Rules[At], ColumnOf<Table>> }
) => CacheConfig["tables"];

/**
 * Makes rules from Drizzle tables, with columns named by their properties and checked by the compiler. Give it the
 * `casing` that `drizzle()` gets.
 *
 *   const watch = drizzleRules({ casing: "snake_case" });
 *   defineConfig({ tables: { ...watch(posts, { tags: ["author:{authorId}"], ignore: ["views"] }) } });
 */
export function drizzleRules({ casing }: { casing?: "snake_case" | "camelCase" } = {}): Watch {
  const names = new CasingCache(casing);
  return (table, ...rules) => {
    const columns = getTableColumns(table as PgTable);
    function inSql(property: string): string {
      const column = columns[property];
      return column ? names.getColumnCasing(column) : property;
    }
    const name = [getTableConfig(table).schema, getTableName(table)].filter(Boolean).join(".");
    return {
      [uniqueKey(name)]: (rules as readonly Rule[]).map((rule) => ({
        ...rule,
        tags: rule.tags.map((tag) => tag.replace(PLACEHOLDER, (_, property) => `{${inSql(property)}}`)),
        ignore: rule.ignore?.map(inSql),
        columns: rule.columns?.map(inSql),
      })),
    };
  };
}
