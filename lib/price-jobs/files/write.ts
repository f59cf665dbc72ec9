import { OPEN_END, writeMoment } from "@/lib/pricing/moments";
import { BASELINE_HEADING } from "@/lib/spreadsheets/three-way";
import { amountCell, type Column, type Format, writeTable } from "@/lib/spreadsheets/write";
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
  const columns: Column<ExportRow>[] = [
    ["SKU", 16, (row) => row.sku],
    ["Name", 48, (row) => row.name],
    ["Price", 14, (row) => amountCell(row.price)],
    ["Sale price", 14, (row) => amountCell(row.salePrice)],
    ["Sale starts", 27, (row) => time(row.startsAt)],
    ["Sale ends", 27, (row) => time(row.endsAt)],
    [BASELINE_HEADING, 40, baselineCell],
  ];
  return writeTable(format, "Prices", columns, slices);
}
