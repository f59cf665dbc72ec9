import { OPEN_END } from "@/lib/pricing/moments";
import { Unreadable } from "@/lib/spreadsheets/report";
import { foldSku, unguardCell } from "@/lib/spreadsheets/text";
import { packBaseline, unpackBaseline } from "@/lib/spreadsheets/three-way";

/** What a row of a price file said when it was exported. */
export interface Baseline {
  sku: string;
  price: number;
  sale: { price: number; startsAt: Date; endsAt: Date } | null;
}

/** A file's dates are read to the second, and no later than the end of an endless sale. */
const secondsOf = (moment: Date): number => Math.floor(Math.min(+moment, +OPEN_END) / 1000);

export function writeBaseline({ sku, price, sale }: Baseline): string {
  const values = sale ? [price, sale.price, Math.max(secondsOf(sale.startsAt), 0), secondsOf(sale.endsAt)] : [price];
  return packBaseline(foldSku(sku), values);
}

function baselineFor(sku: string, cell: string): Baseline | undefined {
  const values = unpackBaseline(foldSku(sku), cell);
  if (!values) return undefined;
  const [price = 0, salePrice, starts = 0, ends = 0] = values;
  if (salePrice === undefined) return { sku, price, sale: null };
  return { sku, price, sale: { price: salePrice, startsAt: new Date(starts * 1000), endsAt: new Date(ends * 1000) } };
}

export function readBaseline(skuCell: string, cell: string): Baseline {
  // A CSV export that is saved as a workbook keeps the apostrophe that guarded a SKU such as 007.
  const baseline = baselineFor(skuCell, cell) ?? baselineFor(unguardCell(skuCell), cell);
  if (baseline) return baseline;
  throw new Unreadable(
    skuCell,
    "has an “As exported” cell that was edited or is another SKU's; sort whole rows, and empty that cell in a row that you add",
  );
}
