import { Problem } from "@/lib/platform/http/problem";

/** A row as a spreadsheet numbers it. */
export interface Place {
  sheet?: string;
  row: number;
}

/** What became of a row, and why. */
export interface Remark extends Place {
  value: string;
  reason: string;
}

/** A value that cannot be used. Not an Error: a file may hold half a million, and stack traces are slow. */
export class Unreadable {
  constructor(
    readonly value: string,
    readonly reason: string,
  ) {}
}

const MAX_FAULTS = 100;
const MAX_UNUSED_COLUMNS = 200;

/** A file's own words, made fit to store and show. */
export function excerpt(text: string): string {
  return (text.length > 80 ? `${text.slice(0, 80)}…` : text).replace(/[\p{Cc}\p{Cs}]/gu, " ");
}

export function describePlace({ sheet, row }: Place): string {
  return sheet ? `row ${row} of sheet “${sheet}”` : `row ${row}`;
}

export type Remarks = Pick<Report, "skipped" | "unusedColumns" | "faults">;

/** Collects a file's skipped rows and its faults, so that one answer lists what there is to put right. */
export class Report {
  readonly skipped: Remark[];
  readonly unusedColumns: Set<string>;
  readonly faults: Remark[];

  constructor(earlier?: Remarks) {
    this.skipped = earlier?.skipped.slice() ?? [];
    this.unusedColumns = new Set(earlier?.unusedColumns);
    this.faults = earlier?.faults.slice() ?? [];
  }

  skip({ sheet, row }: Place, value: string, reason: string): void {
    this.skipped.push({ sheet, row, value: excerpt(value), reason });
  }

  leaveUnused(heading: string): void {
    if (this.unusedColumns.size < MAX_UNUSED_COLUMNS) this.unusedColumns.add(excerpt(heading.trim()));
  }

  fault({ sheet, row }: Place, value: string, reason: string): void {
    this.faults.push({ sheet, row, value: excerpt(value), reason });
    if (this.faults.length >= MAX_FAULTS) this.refuseIfFaulty();
  }

  /** Runs `read` for one row, and turns an `Unreadable` into that row's fault. */
  attempt<T>(place: Place, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.fault(place, error.value, error.reason);
      return undefined;
    }
  }

  refuseIfFaulty(): void {
    const errors = this.faults.toSorted((a, b) => a.row - b.row);
    const [first] = errors;
    if (!first) return;
    const others = errors.length - 1;
    const more = others > 0 ? ` ${others} more ${others > 1 ? "are" : "is"} listed.` : "";
    const fault = `${describePlace(first).replace("r", "R")}: “${first.value}” ${first.reason}.`;
    throw new Problem(422, `${fault}${more} Nothing was applied.`, { errors });
  }
}
