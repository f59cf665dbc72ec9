import { type Column, DrizzleQueryError, sql as expr, type SQL } from "drizzle-orm";
import { PgDialect, type PgPreparedQuery, type PreparedQueryConfig } from "drizzle-orm/pg-core";
import { PostgresJsDatabase, PostgresJsSession } from "drizzle-orm/postgres-js";
import type { Queryable, Sql } from "./client";

/** Drizzle's `sql` tag. In the shop, `sql` is a pool. */
export { expr };

/** PostgreSQL's clock, which all origins share. */
export const NOW: SQL<Date> = expr`now()`;

type NoRelations = Record<string, never>;

const dialect = new PgDialect({ casing: "snake_case" });

/** Makes Drizzle's queries behave like hand-written ones: prepared if the pool prepares, and with the driver's errors. */
class Session extends PostgresJsSession<Sql, NoRelations, NoRelations> {
  override prepareQuery<T extends PreparedQueryConfig>(
    ...[query, fields, name, ...rest]: Parameters<PostgresJsSession<Sql, NoRelations, NoRelations>["prepareQuery"]>
  ): PgPreparedQuery<T> {
    // Drizzle asks the driver to prepare any query that has a name.
    const prepared = super.prepareQuery<PreparedQueryConfig>(query, fields, name ?? "", ...rest);
    const execute = prepared.execute.bind(prepared);
    // Drizzle's own error hides the SQLSTATE, and quotes the parameters, which can be personal.
    prepared.execute = (values) =>
      execute(values).catch((error) => Promise.reject(error instanceof DrizzleQueryError ? error.cause : error));
    return prepared as PgPreparedQuery<T>;
  }
}

/**
 * Drizzle on a pool or inside a transaction, beside hand-written SQL. It does not call `drizzle()`, which would turn
 * off the pool's handling of dates and JSON for every other query.
 */
export function orm(sql: Queryable): PostgresJsDatabase {
  return new PostgresJsDatabase(dialect, new Session(sql as Sql, dialect, undefined), undefined);
}

/** The row of a statement that always gives one. */
export function onlyRow<Row>([row]: Row[]): Row {
  if (!row) throw new Error("A query gave no row where it must give one");
  return row;
}

/** Like Drizzle's `inArray`, but with one parameter, so that lists of any length share one prepared statement. */
export function isAnyOf<Of extends Column>(column: Of, values: readonly Of["_"]["data"][]): SQL {
  return expr`${column} = ANY(${expr.param(values)})`;
}
