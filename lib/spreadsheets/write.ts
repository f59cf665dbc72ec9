import Papa from "papaparse";
import { toDecimal } from "@/lib/pricing/money";
import { guardCell } from "./text";
import { type Cell, writeWorkbook, XLSX_TYPE } from "./xlsx/write";

/** A number of up to 15 digits is written back as it was read, so 1999 cents is 19.99 exactly. */
export function amountCell(amount: number | null): Cell {
  return amount === null ? null : Number(toDecimal(amount));
}

function delimitedCell(cell: Cell): string | number | null {
  if (typeof cell === "string") return guardCell(cell);
  return cell && typeof cell === "object" ? cell.time : cell;
}

async function* writeDelimited(delimiter: string, slices: AsyncIterable<Cell[][]>): AsyncGenerator<Uint8Array> {
  // Without a byte-order mark, Excel garbles Vietnamese.
  yield Buffer.from("\uFEFF");
  for await (const rows of slices) {
    const guarded = rows.map((cells) => cells.map(delimitedCell));
    yield Buffer.from(`${Papa.unparse(guarded, { delimiter })}\r\n`);
  }
}

export const CONTENT_TYPES = {
  csv: "text/csv; charset=utf-8",
  tsv: "text/tab-separated-values; charset=utf-8",
  xlsx: XLSX_TYPE,
};

export type Format = keyof typeof CONTENT_TYPES;

export type Column<Row> = [heading: string, width: number, cell: (row: Row) => Cell];

/** Streams a table under a row of headings. Only a workbook has widths and a name. */
export function writeTable<Row>(
  format: Format,
  sheetName: string,
  columns: Column<Row>[],
  slices: AsyncIterable<Row[]>,
): AsyncGenerator<Uint8Array> {
  async function* cells(): AsyncGenerator<Cell[][]> {
    yield [columns.map(([heading]) => heading)];
    for await (const rows of slices) yield rows.map((row) => columns.map(([, , cell]) => cell(row)));
  }
  if (format !== "xlsx") return writeDelimited(format === "csv" ? "," : "\t", cells());
  const widths = columns.map(([, width]) => width);
  return writeWorkbook(widths, cells(), sheetName);
}
