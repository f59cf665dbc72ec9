/** The tag that every value carries. */
export const EVERYTHING = "*";

/** Begins the tags that Next.js makes from a path. A reader brings them, so a value need not carry them. */
export const PATH_TAG_PREFIX = "_N_T_";

/** Says which tags a change to a table's rows makes stale. */
export interface Rule<Column extends string = string> {
  /** `{column}` stands for the row's value, both before and after the change. A tag with a null in it is skipped. */
  tags: readonly string[];
  /** An update that changes only these columns does not count. */
  ignore?: readonly Column[];
  /** Narrows the rule: an update counts only if it changes one of these, the primary key, or a column in a tag. */
  columns?: readonly Column[];
  /** Names for SQL expressions over the row, which is called `changed`. They can be used as columns. */
  computed?: Record<string, string>;
  /** The statements that count. By default all do. `TRUNCATE` always invalidates everything. */
  on?: readonly ("insert" | "update" | "delete")[];
  /** True counts even an update that changes nothing. */
  always?: boolean;
  /** False keeps these tags from the edges, for data that no cached page holds. */
  purge?: boolean;
  /** True wakes the relay before its next poll, by a `NOTIFY`, which takes a server-wide lock at commit. */
  notify?: boolean;
}

export interface CacheConfig {
  /** A table may be named with its schema, as `blog.posts`. Names are case-sensitive. */
  tables: Record<string, Rule | readonly Rule[]>;
  /** The tables that `track` may not watch. With this list, `install` watches all others, as it does with no file. */
  exclude?: readonly string[];
  /** The tag on every page, by which an edge is purged whole. */
  allPagesTag?: string;
}

/** Stands for a missing `cache.config.ts`. */
export const NO_RULES: CacheConfig = { tables: {}, exclude: [] };

export const DEFAULT_ALL_PAGES_TAG = "all-pages";

export const PLACEHOLDER = /\{([^{}]+)\}/g;

const isList = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === "string");
const isBoolean = (value: unknown): boolean => typeof value === "boolean";

export type Check = [expected: string, check: (value: unknown) => unknown];

const FIELDS: Record<keyof Rule, Check> = {
  tags: ["a list of tags", isList],
  ignore: ["a list of columns", isList],
  columns: ["a list of columns", isList],
  computed: ["an object of SQL expressions", (value) => isList(value && Object.values(value))],
  on: [
    "a list of insert, update and delete",
    (value) => Array.isArray(value) && value.every((event) => /^(insert|update|delete)$/.test(event)),
  ],
  always: ["true or false", isBoolean],
  purge: ["true or false", isBoolean],
  notify: ["true or false", isBoolean],
};

/** What is wrong with the first option that is unknown or fails its check, to follow its owner's name in a sentence. */
export function faultInOptions(options: object, checks: Record<string, Check>): string | undefined {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(checks, name))
      return `has no option "${name}". The options are ${Object.keys(checks).join(", ")}`;
    const [expected, check] = checks[name] as Check;
    if (value !== undefined && !check(value)) return `needs "${name}" to be ${expected}`;
  }
  return undefined;
}

function faultOf(rule: Rule): string | undefined {
  if (!rule?.tags?.length) return "needs at least one tag";
  const fault = faultInOptions(rule, FIELDS);
  if (fault) return fault;
  if (rule.ignore && rule.columns) return 'takes "ignore" or "columns", not both';
  const broken = rule.tags.find((tag) => !tag || /[{}]/.test(tag.replace(PLACEHOLDER, "")));
  return broken === undefined ? undefined : `has the tag "${broken}", which is empty or has a stray brace`;
}

export const rulesOf = (table: Rule | readonly Rule[]): Rule[] => [table].flat();

let uniqueKeys = 0;

/** A key for `tables` that no spread can overwrite. `defineConfig` cuts it back to the name, which cannot hold a NUL. */
export const uniqueKey = (table: string): string => `${table}\0${++uniqueKeys}`;

/** Checks a configuration, and returns it with one list of rules for each table. A fault throws one line that names the table and the cause. */
export function defineConfig(
  given: CacheConfig | (Partial<CacheConfig> & { exclude: readonly string[] }),
): CacheConfig {
  const config = given?.exclude ? { tables: {}, ...given } : given;
  if (config?.exclude !== undefined && !isList(config.exclude))
    throw new Error('The cache configuration needs "exclude" to be a list of tables');
  if (typeof config?.tables !== "object" || !config.tables || Array.isArray(config.tables))
    throw new Error('The cache configuration needs "tables", an object with a rule for each table');
  const tables = new Map<string, Rule[]>();
  for (const [key, table] of Object.entries(config.tables)) {
    const [name = ""] = key.split("\0");
    const fault = rulesOf(table).map(faultOf).find(Boolean);
    if (fault) throw new Error(`The rule for the table "${name}" ${fault}`);
    tables.set(name, [...(tables.get(name) ?? []), ...rulesOf(table)]);
  }
  return { ...config, tables: Object.fromEntries(tables) };
}
