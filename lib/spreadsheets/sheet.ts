export interface Row {
  /** As a spreadsheet numbers it, from 1. */
  number: number;
  cells: string[];
}

/** One table of text, whatever kind of file it came from. Rows arrive a slice at a time. */
export interface Sheet {
  /** Only in a workbook. */
  name?: string;
  hidden?: boolean;
  /** Only in a text file. */
  delimiter?: string;
  /** Some of its bytes were no text in its encoding, and read as “�”. */
  garbled?: boolean;
  rows: AsyncIterable<Row[]>;
}

/** What tells one kind of table, such as a price file or a catalogue, from another. A role is what a column holds. */
export interface Layout<Role extends string> {
  maxBytes: number;
  maxRows: number;
  isHeader(cells: readonly string[]): boolean;
  /** Each role's column. It throws `Unreadable` for a header that cannot be used. */
  readHeader(cells: readonly string[]): Partial<Record<Role, number>>;
  /** The columns that a header must have, in words for an error. */
  needs: string;
  /** The attributes of a Merchant feed's items that become columns. */
  feedAttributes: string[];
}

/** Text is parsed this many characters at a time. */
export const SLICE_LENGTH = 64 * 1024;

/** A header is looked for among this many rows that are not empty. */
export const HEADER_WITHIN = 100;
