import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import Papa from "papaparse";
import { slices } from "@/lib/platform/slices";
import { MAX_COLUMNS, MAX_ROW_LENGTH, rowTooLarge } from "./limits";
import type { Report } from "./report";
import { HEADER_WITHIN, type Layout, type Row, type Sheet, SLICE_LENGTH } from "./sheet";
import { unguardCell } from "./text";

/** Papa Parse detects the delimiter from the header alone, because titles and amounts like 1,250,000 mislead it. */
function delimiterOf(start: string, { isHeader }: Layout<string>): string {
  const lines = start.split(/[\r\n]+/, HEADER_WITHIN);
  const parsed = lines.map((line) => Papa.parse<string[]>(line, { delimitersToGuess: ["\t", ";", "|", ","] }));
  return parsed.find(({ data }) => isHeader(data[0] ?? []))?.meta.delimiter ?? ",";
}

async function* rowsOf(file: Buffer, delimiter: string, report: Report): AsyncGenerator<Row[]> {
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  let unfinished = "";
  let rowsRead = 0;
  let remaining = file.length;
  // The text is decoded as it is parsed, because the whole of it could take twice the file's size.
  const decoder = new TextDecoder(getBOMEncoding(file) ?? "utf-8");
  for await (const bytes of slices<Uint8Array>(file, SLICE_LENGTH)) {
    remaining -= bytes.length;
    const slice = remaining > 0 ? decoder.decode(bytes, { stream: true }) : `${decoder.decode(bytes)}\n`;
    const text = (unfinished + slice).replace(/\r\n|\r(?!$)/g, "\n");
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, remaining > 0);
    const broken = errors.find(({ row = 0 }) => row < data.length)?.row;
    if (broken !== undefined) {
      const line = data[broken]?.join(delimiter) ?? "";
      report.fault({ row: rowsRead + broken + 1 }, line, "has a quotation mark that is not closed or not doubled");
      report.refuseIfFaulty();
    }
    yield data.map((cells) => {
      if (cells.length > MAX_COLUMNS) throw rowTooLarge(rowsRead + 1);
      return { number: ++rowsRead, cells: cells.map(unguardCell) };
    });
    unfinished = text.slice(meta.cursor);
    if (unfinished.length > MAX_ROW_LENGTH) throw rowTooLarge(rowsRead + 1);
  }
}

/** CSV, TSV and Excel's “Unicode text”. `start` is the text of its first slice. */
export function readDelimited(file: Buffer, start: string, layout: Layout<string>, report: Report): Sheet {
  const delimiter = delimiterOf(start, layout);
  return { delimiter, rows: rowsOf(file, delimiter, report) };
}
