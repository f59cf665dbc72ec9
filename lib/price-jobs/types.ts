/** How many changes and skipped rows an answer lists. */
export const LISTED = 1000;

export type Status = "scheduled" | "running" | "done" | "failed" | "cancelled";

/** The argument of `changed_price` in SQL. Prices are rounded to a multiple of `roundTo`, plus any `ending`. */
export type Rule = ({ percent: number } | { amount: number } | { price: number }) & {
  roundTo: number;
  ending?: number;
};

export interface Named {
  id: number;
  sku: string;
  name: string;
}

interface Step extends Named {
  from: number;
  to: number;
}

export type PriceChange = Step & { kind: "price" };
/** `from` is the list price. A null start is the job's own. */
type NewSale = Step & { kind: "sale"; startsAt: Date | null; endsAt: Date };
type EndedSale = Step & { kind: "saleEnd"; saleId: number };
/** A sale that an undo brings back. */
type RestoredSale = Step & { kind: "saleBack"; startsAt: Date; endsAt: Date };
export type Change = PriceChange | NewSale | EndedSale | RestoredSale;

/** A change as a preview or a job's page lists it. `pays` is the price that results, with every other sale counted. */
export type ListedChange = Change & { options: string[]; pays: number; pending?: boolean };

/** A product, or a row of a file, that a job leaves alone. */
export type Skipped = { reason: string } & (
  | { id: number; sku: string }
  | { sheet?: string; row: number; value: string }
);

/** A cell of an export whose value has changed in the shop since. */
export type Clash = { id: number; sku: string; reason: string };

/** What a job would do. A preview shows it, and `startJob` stores it. */
export interface Plan {
  description: string;
  /** Null is now. */
  startsAt: Date | null;
  changes: Change[];
  skipped: Skipped[];
  /** With a rule, list prices are worked out again when the job runs, unless the plan is pinned. */
  rule?: Rule;
  /** A list price changes exactly as planned, or is skipped if it has moved by the time the job reaches it. */
  pinned?: boolean;
  /** Edited cells, which would overwrite the newer value. */
  clashes?: Clash[];
  /** Cells that are as they were exported, and leave the newer value alone. */
  outdated?: Clash[];
  warnings?: string[];
  unusedColumns?: string[];
  /** Rows of a file that say what is already so. */
  unchanged?: number;
  undoes?: number;
}

export interface Preview {
  description: string;
  startsAt: Date | null;
  /** Products whose price changes. */
  total: number;
  /** With them, those that already have the new price, and get it again if theirs moves before the job runs. */
  covered: number;
  changes: ListedChange[];
  changeCount: number;
  /** Changes of more than half, wherever in the list they are. */
  drastic: ListedChange[];
  skipped: Skipped[];
  skippedCount: number;
  unchanged: number;
  clashes: Clash[];
  clashCount: number;
  outdated: Clash[];
  outdatedCount: number;
  warnings: string[];
  /** The headings of a file's columns that change nothing. */
  unusedColumns: string[];
  /** A hash of every change. A job started with it does what this preview shows, or is refused. */
  fingerprint: string;
}

export interface Job {
  id: number;
  status: Status;
  total: number;
  done: number;
  description: string;
  /** Null unless the job has sales. */
  sale: "upcoming" | "live" | "ended" | null;
  createdBy: string;
  cancelledBy: string | null;
  createdAt: Date;
  startsAt: Date;
  endsAt: Date | null;
  finishedAt: Date | null;
  undoes: number | null;
  /** The latest undo, for as long as any of the job stays undone. */
  undoneBy: number | null;
  /** Some of its list prices have been put back, and others have not. */
  partlyUndone: boolean;
  /** It has changed list prices that no undo has put back. */
  listPricesStand: boolean;
  canCancel: boolean;
  canUndo: boolean;
  skipped: Skipped[];
  skippedCount: number;
  error: string | null;
  caches: { keysInvalidated: number; tagsPurged: string[]; productPagesPurged: number; freshAfterMs: number | null };
}

/** A value that may have been through JSON. */
export type Serialized<T> = T extends Date
  ? Date | string
  : T extends object
    ? { [Key in keyof T]: Serialized<T[Key]> }
    : T;
