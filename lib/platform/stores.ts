import type { Sql, Transaction } from "@/db/client";

/** PostgreSQL, as the shop's subjects use it. */
export interface Stores {
  /** For reads and single statements. */
  sql: Sql;
  /** For transactions. They can wait on locks, and must not use up the connections that prices load on. */
  writer: Sql;
  write: Write;
}

/** A transaction that resolves only when no request, on any origin, can still see what it replaced. */
export type Write = <T>(work: (tx: Transaction) => Promise<T>) => Promise<T>;
