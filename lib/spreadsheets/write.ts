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

/** The first row is the heading. Only a workbook has widths and a name. */
type TableWriter = (
  slices: AsyncIterable<Cell[][]>,
  widths: number[],
  sheetName?: string,
) => AsyncGenerator<Uint8Array>;

export const FORMATS: Record<Format, { type: string; write: TableWriter }> = {
  csv: { type: "text/csv; charset=utf-8", write: (slices) => writeDelimited(",", slices) },
  tsv: { type: "text/tab-separated-values; charset=utf-8", write: (slices) => writeDelimited("\t", slices) },
  xlsx: { type: XLSX_TYPE, write: (slices, widths, sheetName) => writeWorkbook(widths, slices, sheetName) },
};

export type Format = "csv" | "tsv" | "xlsx";
