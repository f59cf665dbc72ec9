import { Problem } from "@/lib/platform/http/problem";

export const MAX_ROWS = 500_000;
/** As many as Excel has. */
export const MAX_COLUMNS = 16_384;
/** Characters in a row of a text file, or in one value of a workbook or a feed. */
export const MAX_ROW_LENGTH = 1_000_000;
/** Characters in the SKU of a row or a job. */
export const MAX_KEY_LENGTH = 1000;
export const MAX_FILE_BYTES = 64 * 2 ** 20;
/** A catalogue has descriptions, and rows that hold only a picture. The rows are as many as Excel has. */
export const MAX_CATALOG_BYTES = 320 * 2 ** 20;
export const MAX_CATALOG_ROWS = 2 ** 20;
/** A workbook's XML is about this many times the size of the same cells as text. */
export const XML_OVERHEAD = 5;

export function tooManyRows(limit: number): Problem {
  return new Problem(413, `The file has more than ${limit.toLocaleString("en")} rows. Split it into several.`);
}

export function rowTooLarge(row: number): Problem {
  const limits = `${MAX_COLUMNS.toLocaleString("en")} cells or ${MAX_ROW_LENGTH.toLocaleString("en")} characters`;
  return new Problem(413, `Row ${row} has more than ${limits}. Look for a quotation mark that is not closed.`);
}

export function valueTooLong(): Problem {
  return new Problem(413, `The file has a value of more than ${MAX_ROW_LENGTH.toLocaleString("en")} characters.`);
}

export function tooLargeUnpacked(limit: number): Problem {
  return new Problem(413, `Unpacked, the file is larger than ${limit / 2 ** 20} MB. Split it into several.`);
}
