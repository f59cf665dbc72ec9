import { OPEN_END, writeMoment } from "@/lib/pricing/moments";
import { BASELINE_HEADING } from "@/lib/spreadsheets/three-way";
import { amountCell, FORMATS, type Format } from "@/lib/spreadsheets/write";
import type { Cell } from "@/lib/spreadsheets/xlsx/write";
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

function baselineCell({ sku, price, salePrice, startsAt, endsAt }: ExportRow): string {
  return writeBaseline({
    sku,
    price,
    sale: salePrice && startsAt && endsAt ? { price: salePrice, startsAt, endsAt } : null,
  });
}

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
