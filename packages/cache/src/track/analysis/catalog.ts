// What `cho_pho_cache.catalog()` says of the database. It is read once in each epoch.

/** The kinds of column whose equal values have the same text, so that a value can name a tag. Enums count as text. */
export type KeyType = "integer" | "text" | "uuid";

export interface Column {
  name: string;
  /** Its name in tags. */
  label: string;
  keyType: KeyType | null;
  /** Null unless the triggers announce its values. A lower rank picks fewer rows: unique, foreign key, other. */
  keyRank: 0 | 1 | 2 | null;
  isVirtual: boolean;
}

export interface Relation {
  name: string;
  /** With its schema, and quoted. */
  sqlName: string;
  /** `pg_class.relkind`. */
  kind: string;
  /** The table whose triggers announce its changes: itself, or the one that it is a partition or a child of. */
  root: string;
  /** Its name in tags. Null unless it has the triggers. */
  label: string | null;
  /** Why it cannot be given them. */
  obstacle: string | null;
  /** By their numbers. */
  columns: Record<string, Column>;
  /** A view's query. */
  definition: string | null;
  /** The conditions of its row-security policies. Null if it has row security turned off. */
  policies: string[] | null;
}

export interface Routine {
  name: string;
  language: string;
  /** `pg_proc.provolatile`: `i` for immutable, `s` for stable and `v` for volatile. */
  volatility: string;
  isBuiltIn: boolean;
  /** Whether an operator or a cast can call it, with no mention of its name. */
  isImplicit: boolean;
  /** Null if it is compiled or built in. An aggregate's source calls the functions that it is made of. */
  source: string | null;
}

export interface Catalog {
  /** Keys the hashes in tags. */
  secret: string;
  /** By oid. The system's own are left out. */
  relations: Record<string, Relation>;
  /** By oid. Those that are both compiled and immutable are left out. */
  routines: Record<string, Routine>;
  /** The oids of the collations under which different text can be equal. */
  looseCollations: string[];
}

/** A query's result can change with no write that a trigger would announce. The message completes "because". */
export class Unfollowable extends Error {}

/** A query names a relation that is newer than the catalogue. */
export class UnknownRelation extends Unfollowable {}
