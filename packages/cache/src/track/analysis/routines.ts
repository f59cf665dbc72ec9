import { hasWrite, splitStatements } from "../sql-text.ts";
import { type Catalog, type Relation, type Routine, Unfollowable } from "./catalog.ts";

/** Volatile, but any result of theirs is as good later as it was then. */
const HARMLESS = /^(random.*|gen_random_uuid|uuid_generate_v4|uuidv4|set_config|pg_(sleep.*|(try_)?advisory_.*))$/;
const CLOCK = /^(now|age|timeofday|(transaction|statement|clock)_timestamp)$/;
const CLOCK_WORDS = ["current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"];
/** Stable, but they read tables or the server's state. */
const READS_UNSEEN =
  /^(pg_(?!typeof|column_size|input_)|txid_|has_.*_privilege|crosstab|connectby)|_to_xml|_description$/;

function checkCompiled({ name, volatility }: Routine): void {
  if (CLOCK.test(name)) throw new Unfollowable(`it reads the clock, with ${name}()`);
  if (!HARMLESS.test(name) && (volatility === "v" || READS_UNSEEN.test(name)))
    throw new Unfollowable(`the result of ${name}() can change with no write`);
}

/**
 * The relations that a function may read. PostgreSQL does not record them, but static SQL has to name each, or a
 * function that does. So every word of the source counts that is such a name. Dynamic SQL may read any table.
 */
export function relationsReadBy(called: Routine, catalog: Catalog): Relation[] {
  const [routines, relations] = [Object.values(catalog.routines), Object.values(catalog.relations)];
  const reached = new Set([called]);
  const read = new Set<Relation>();
  for (const routine of reached) {
    if (routine.source === null) {
      checkCompiled(routine);
      continue;
    }
    const statements = splitStatements(routine.source);
    const words = new Set(statements.flatMap((statement) => statement.words));
    const calls = new Set(statements.flatMap((statement) => statement.calls));
    if (CLOCK_WORDS.some((word) => words.has(word)) || statements.some(({ namesTheTime }) => namesTheTime))
      throw new Unfollowable(`it reads the clock, in ${routine.name}()`);
    if ([...words].some((word) => word.startsWith("pg_") && word !== "pg_catalog" && !calls.has(word)))
      throw new Unfollowable(`${routine.name}() reads PostgreSQL's own catalogues`);
    if (routine.volatility === "v" && statements.some(hasWrite)) throw new Unfollowable(`${routine.name}() writes`);
    const isDynamic = words.has("execute") || !/^(sql|plpgsql|internal)$/.test(routine.language);
    for (const relation of relations)
      if (words.has(relation.name) || (isDynamic && /[rpmf]/.test(relation.kind))) read.add(relation);
    // `row.total` can call a function `total(row)`, so the user's own need no parenthesis.
    for (const other of routines)
      if (other.isImplicit || (other.isBuiltIn ? calls : words).has(other.name)) reached.add(other);
  }
  return [...read];
}
