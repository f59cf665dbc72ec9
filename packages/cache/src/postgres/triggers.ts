import { hash } from "node:crypto";
import { type CacheConfig, defineConfig, PLACEHOLDER, type Rule, rulesOf } from "../config.ts";
import { RELAY_FUNCTIONS, TABLES } from "./schema.ts";
import { TRIGGER_FUNCTIONS } from "./trigger-functions.ts";

const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The E form means the same whatever `standard_conforming_strings` says. */
const literal = (text: string): string => `E'${text.replaceAll("\\", "\\\\").replaceAll("'", "''")}'`;

/** Under "C", text is equal only if its bytes are, even in a column that ignores case. */
const asText = (column: string): string => `${identifier(column)}::text COLLATE "C"`;

/** `post:{id}` becomes `'post:' || id::text`. */
function tagExpression(tag: string): string {
  const parts = tag.split(PLACEHOLDER).map((part, at) => (at % 2 ? asText(part) : part && literal(part)));
  return parts.filter(Boolean).join(" || ");
}

/** A rule as the pieces of SQL that `cho_pho_cache.tag_query` puts together. */
function compile({ tags, columns, computed = {}, ...rule }: Rule): object {
  const inTags = new Set(
    tags.flatMap((tag) => Array.from(tag.matchAll(PLACEHOLDER), ([, column]) => column as string)),
  );
  return {
    tags: tags.map(tagExpression).join(", "),
    inTags: ["()", ...Array.from(inTags, asText)].join(", "),
    columns: columns?.map((column) => `, ${asText(column)}`).join(""),
    ignore: rule.ignore ?? [],
    computed: Object.entries(computed)
      .map(([name, expression]) => `, (${expression}) AS ${identifier(name)}`)
      .join(""),
    on: rule.on ?? ["insert", "update", "delete"],
    always: rule.always ?? false,
    purge: rule.purge ?? true,
    notify: rule.notify ?? true,
  };
}

function compileTables(config: CacheConfig): string {
  const tables = Object.entries(defineConfig(config).tables)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, table]) => [name.split(".").map(identifier).join("."), rulesOf(table).map(compile)]);
  return JSON.stringify(Object.fromEntries(tables), null, 2);
}

const FIXED_SQL = TABLES + TRIGGER_FUNCTIONS + RELAY_FUNCTIONS;

/** Changes with the configuration, and with the library's own SQL. */
export function definitionOf(config: CacheConfig): string {
  return hash("sha256", FIXED_SQL + compileTables(config)).slice(0, 16);
}

/** The SQL that creates or updates the library's tables and triggers. It may run any number of times. */
export function installSql(config: CacheConfig): string {
  return `-- Made by "cho-pho-cache sql". Change cache.config.ts, and not this.
${FIXED_SQL}
SELECT cho_pho_cache.configure('${definitionOf(config)}', ${literal(compileTables(config))});
`;
}
