import { crc32 } from "node:zlib";

// An export notes its values in a cell of each row, so that an import can tell an edit from a value that has only grown
// old. The cell survives sorting, deleted rows and a change of format. Price files and catalogues share it.

export const BASELINE_HEADING = "As exported (do not edit)";

/** Base 36 is short, and is left alone when someone replaces one price with another throughout the file. */
const RADIX = 36;

const checksumOf = (key: string, text: string): number => crc32(`${key} ${text}`);

/** Whole numbers, tied to `key` by a checksum. The leading word keeps a spreadsheet from reading a number or a date. */
export function packBaseline(key: string, values: number[]): string {
  const text = values.map((value) => value.toString(RADIX)).join("_");
  return `was_${checksumOf(key, text).toString(RADIX)}_${text}`;
}

/** Undefined if the cell was edited, or was written for another key. */
export function unpackBaseline(key: string, cell: string): number[] | undefined {
  const [, sum = "", text = ""] = /^was_([\da-z]+)_([\da-z_-]+)$/.exec(cell.trim()) ?? [];
  if (Number.parseInt(sum, RADIX) !== checksumOf(key, text)) return undefined;
  return text.split("_").map((part) => Number.parseInt(part, RADIX));
}

/** A price file's baselines have their SKU as the key, in capitals. */
export const CATALOG_KEY = "catalogue";

export function isCatalogBaseline(cell: string | undefined): boolean {
  return Boolean(cell && unpackBaseline(CATALOG_KEY, cell));
}

/**
 * - "same": the shop has the file's value already.
 * - "stale": only the shop has changed since the export, so its value stays.
 * - "edit": only the file has changed, so its value is applied.
 * - "clash": both have changed, so the file's value needs the admin's consent.
 */
export type Verdict = "same" | "stale" | "edit" | "clash";

export function compareThreeWay<Value>(exported: Value, inFile: Value, present: Value): Verdict {
  if (inFile === present) return "same";
  if (inFile === exported) return "stale";
  return present === exported ? "edit" : "clash";
}
