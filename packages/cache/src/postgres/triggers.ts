import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { type CacheConfig, defineConfig, NO_RULES, PLACEHOLDER, type Rule, rulesOf } from "../config.ts";
import { CONFIGURE_FUNCTIONS } from "./configure.ts";
import { identifier, literal } from "./connect.ts";
import { DERIVED_TAGS } from "./derived-tags.ts";
import { HEALTH_FUNCTIONS } from "./health.ts";
import { ONE_ROW } from "./one-row.ts";
import { RELAY_FUNCTIONS } from "./relay-functions.ts";
import { TABLES } from "./schema.ts";
import { TAG_QUERIES } from "./tag-queries.ts";
import { TRACKED_QUERIES } from "./tracked-queries.ts";
import { TRACKED_TABLES } from "./tracked-tables.ts";
import { TRIGGER_FUNCTIONS } from "./trigger-functions.ts";

export interface InstallOptions {
  /** Tells apart the apps that share a database. An install replaces only the earlier rules of the same app. */
  app?: string;
}

export const defaultApp = (): string =>
  (existsSync("package.json") && JSON.parse(readFileSync("package.json", "utf8")).name) || "";

/** Under "C", text is equal only if its bytes are, even in a column that ignores case. `one-row.ts` needs the schemas. */
const asText = (column: string): string => `${identifier(column)}::pg_catalog.text COLLATE pg_catalog."C"`;

/** `post:{id}` becomes `'post:' || id::text`. */
function tagExpression(tag: string): string {
  const parts = tag.split(PLACEHOLDER).map((part, at) => (at % 2 ? asText(part) : part && literal(part)));
  return parts.filter(Boolean).join(" OPERATOR(pg_catalog.||) ");
}

/** A rule as the pieces that `tag-queries.ts` puts together. */
function compile({ tags, columns, computed = {}, ...rule }: Rule): object {
  return {
    tags: tags.map(tagExpression),
    inTags: tags.flatMap((tag) => Array.from(tag.matchAll(PLACEHOLDER), ([, column]) => column)),
    columns,
    ignore: rule.ignore ?? [],
    computed: Object.entries(computed)
      .map(([name, expression]) => `, (${expression}) AS ${identifier(name)}`)
      .join(""),
    // A subquery reads other rows, and any function may.
    looksUp: Object.values(computed).some((expression) => /\bselect\b|\(/i.test(expression)),
    on: rule.on ?? ["insert", "update", "delete"],
    always: rule.always ?? false,
    purge: rule.purge ?? true,
    notify: rule.notify ?? false,
  };
}

const tableSql = (name: string): string => name.split(".").map(identifier).join(".");

function compileTables(config: CacheConfig): string {
  const tables = Object.entries(defineConfig(config).tables)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, table]) => [tableSql(name), rulesOf(table).map(compile)]);
  return JSON.stringify(Object.fromEntries(tables), null, 2);
}

const shortHash = (text: string): string => hash("sha256", text).slice(0, 16);

const FIXED_SQL = [
  TABLES,
  TAG_QUERIES,
  TRACKED_TABLES,
  ONE_ROW,
  DERIVED_TAGS,
  TRIGGER_FUNCTIONS,
  TRACKED_QUERIES,
  HEALTH_FUNCTIONS,
  CONFIGURE_FUNCTIONS,
  RELAY_FUNCTIONS,
].join("");

/** Changes with the library's own SQL. It is kept as the schema's comment. */
export const SCHEMA_VERSION = shortHash(FIXED_SQL);

export const SCHEMA_SQL = `${FIXED_SQL}
COMMENT ON SCHEMA cho_pho_cache IS '${SCHEMA_VERSION}';
`;

/** Names a configuration's rules. */
export const definitionOf = (config: CacheConfig): string => shortHash(compileTables(config));

/** Puts the rules in force. With no app, they last only while some process follows them. */
export function configureSql(config: CacheConfig, app: string | null): string {
  const values = [definitionOf(config), compileTables(config), app];
  return `SELECT cho_pho_cache.configure(${values.map((value) => (value === null ? "NULL" : literal(value))).join(", ")});`;
}

/** Records the app's exclusions, and tracks every other table if it has asked for that. */
export function trackSql({ exclude }: CacheConfig, app: string): string {
  const names = (exclude ?? []).map((name) => literal(tableSql(name)));
  const excluded = `cho_pho_cache.exclude(${literal(app)}, ARRAY[${names}]::text[])`;
  return `SELECT ${excluded};\nSELECT cho_pho_cache.watch(${exclude ? "cho_pho_cache.untracked()" : "'{}'"}) AS changed;`;
}

/** The SQL that creates or updates the library's tables and triggers. It may run any number of times. */
export function installSql(config: CacheConfig = NO_RULES, { app = defaultApp() }: InstallOptions = {}): string {
  return `-- Made by "cho-pho-cache sql". Change cache.config.ts, and not this.
${SCHEMA_SQL}
${configureSql(config, app)}
${trackSql(config, app)}
`;
}
