import postgres from "postgres";

type Types = { int8: number };
export type Sql = postgres.Sql<Types>;
export type Transaction = postgres.TransactionSql<Types>;
/** A pool or a transaction. */
export type Queryable = Sql | Transaction;
type PoolOptions = postgres.Options<Record<string, never>>;

const DEFAULTS = {
  connect_timeout: 3,
  query_timeout: 15,
  cancel_timeout: 1,
  backoff: () => 0.1,
  onnotice: () => {},
  connection: { application_name: "cho-pho" },
} satisfies PoolOptions;

/** Columns come back in camelCase, and `bigint` as a number: all of ours fit. */
export function connect(url: string, options: PoolOptions = {}): Sql {
  return postgres(url, {
    ...DEFAULTS,
    ...options,
    transform: { column: { from: postgres.toCamel } },
    types: { int8: { to: 20, from: [20], parse: Number, serialize: String } },
  });
}
