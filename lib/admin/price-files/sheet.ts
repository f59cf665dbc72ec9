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
  rows: AsyncIterable<Row[]>;
}

/** Text is parsed this many characters at a time. */
export const SLICE_LENGTH = 64 * 1024;

/** A header is looked for among this many rows that are not empty. */
export const HEADER_WITHIN = 100;
