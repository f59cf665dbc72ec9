import type { Rule } from "@cho-pho/cache";
import type { PostgresJsDatabase } from "drizzle-orm/postgres-js";

export type Db = PostgresJsDatabase;

type Row = Record<string, unknown>;

export interface Read {
  /** Its share of the reads. */
  weight: number;
  /** How many ids it has. The low ones are read most. */
  ids: number;
  query(db: Db, id: number): PromiseLike<Row[]> & { $withCache(): PromiseLike<Row[]> };
  tables: string[];
  /** The narrowest tags that `rules` allow, which may depend on the rows. */
  tags(id: number, rows: Row[]): string[];
}

export interface Write {
  weight: number;
  /** Whether an import, another service or `psql` makes it, and not the app. */
  isForeign?: boolean;
  /** `pick(n)` gives a popular id up to `n`, and `serial` is new for each write. */
  run(db: Db, pick: (ids: number) => number, serial: number): PromiseLike<unknown>;
}

export interface Workload {
  name: string;
  /** Creates and fills the tables. */
  schema: string;
  rules: Record<string, Rule[]>;
  reads: Read[];
  writes: Write[];
}
