import { crc32 } from "node:zlib";
import { OPEN_END } from "@/lib/pricing/moments";
import { Unreadable } from "./report";
import { tidy, unguardCell } from "./text";

/**
 * What a row said when it was exported, so that an import can tell an edit from a value that has only grown old.
 * It travels in a cell of the row, and so survives sorting, deleted rows and a change of format.
 */
export interface Baseline {
  sku: string;
  price: number;
  sale: { price: number; startsAt: Date; endsAt: Date } | null;
}

export const BASELINE_HEADING = "As exported (do not edit)";

/** Base 36 is short, and is left alone when someone replaces one price with another throughout the file. */
const RADIX = 36;

/** Ties the values to their SKU. The leading word keeps a spreadsheet from reading the cell as a number or a date. */
function withChecksum(sku: string, values: string): string {
  return `was_${crc32(`${tidy(sku).toUpperCase()} ${values}`).toString(RADIX)}_${values}`;
}

/** A file's dates are read to the second, and no later than the end of an endless sale. */
const secondsOf = (moment: Date): number => Math.floor(Math.min(+moment, +OPEN_END) / 1000);

export function writeBaseline({ sku, price, sale }: Baseline): string {
  const values = sale ? [price, sale.price, Math.max(secondsOf(sale.startsAt), 0), secondsOf(sale.endsAt)] : [price];
  return withChecksum(sku, values.map((value) => value.toString(RADIX)).join("_"));
}

export function readBaseline(skuCell: string, cell: string): Baseline {
  const values = cell.trim().split("_").slice(2);
  // A CSV export that is saved as a workbook keeps the apostrophe that guarded a SKU such as 007.
  const sku = [skuCell, unguardCell(skuCell)].find((text) => cell.trim() === withChecksum(text, values.join("_")));
  if (sku === undefined) {
    throw new Unreadable(
      skuCell,
      "has an “As exported” cell that was edited or is another SKU's; sort whole rows, and empty that cell in a row that you add",
    );
  }
  const [price = 0, salePrice, starts = 0, ends = 0] = values.map((value) => Number.parseInt(value, RADIX));
  if (salePrice === undefined) return { sku, price, sale: null };
  return { sku, price, sale: { price: salePrice, startsAt: new Date(starts * 1000), endsAt: new Date(ends * 1000) } };
}
