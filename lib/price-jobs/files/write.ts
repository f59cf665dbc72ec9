import Papa from "papaparse";
import { OPEN_END, writeMoment } from "@/lib/pricing/moments";
import { toDecimal } from "@/lib/pricing/money";
import { guardCell } from "@/lib/spreadsheets/text";
import { BASELINE_HEADING } from "@/lib/spreadsheets/three-way";
import { type Cell, writeWorkbook, XLSX_TYPE } from "@/lib/spreadsheets/xlsx/write";
import { writeBaseline } from "./baseline";

export interface ExportRow {
  sku: string;
  name: string;
  price: number;
  salePrice: number | null;
  startsAt: Date | null;
  endsAt: Date | null;
}

const COLUMN_WIDTHS = {
  SKU: 16,
  Name: 48,
  Price: 14,
  "Sale price": 14,
  "Sale starts": 27,
  "Sale ends": 27,
  [BASELINE_HEADING]: 40,
};

/** A number of up to 15 digits is written back as it was read, so 1999 cents is 19.99 exactly. */
export function amountCell(amount: number | null): Cell {
  return amount === null ? null : Number(toDecimal(amount));
}

function baselineCell({ sku, price, salePrice, startsAt, endsAt }: ExportRow): string {
  return writeBaseline({
    sku,
    price,
    sale: salePrice && startsAt && endsAt ? { price: salePrice, startsAt, endsAt } : null,
  });
}

async function* writeDelimited(delimiter: string, slices: AsyncIterable<Cell[][]>): AsyncGenerator<Uint8Array> {
  // Without a byte-order mark, Excel garbles Vietnamese.
  yield Buffer.from("\uFEFF");
  for await (const rows of slices) {
    const guarded = rows.map((cells) => cells.map((cell) => (typeof cell === "string" ? guardCell(cell) : cell)));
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

/** A price file, as a stream. Times carry their offset, so Excel keeps them as text and never swaps day and month. */
export function writePriceFile(
  format: Format,
  slices: AsyncIterable<ExportRow[]>,
  timeZone: string,
): AsyncGenerator<Uint8Array> {
  const written = new Map<number, string | null>([[OPEN_END.getTime(), null]]);
  function time(moment: Date | null): Cell {
    if (!moment) return null;
    if (!written.has(moment.getTime())) written.set(moment.getTime(), writeMoment(moment, timeZone));
    return written.get(moment.getTime()) ?? null;
  }
  async function* cells(): AsyncGenerator<Cell[][]> {
    yield [Object.keys(COLUMN_WIDTHS)];
    for await (const rows of slices) {
      yield rows.map((row) => [
        row.sku,
        row.name,
        amountCell(row.price),
        amountCell(row.salePrice),
        time(row.startsAt),
        time(row.endsAt),
        baselineCell(row),
      ]);
    }
  }
  return FORMATS[format].write(cells(), Object.values(COLUMN_WIDTHS));
}
