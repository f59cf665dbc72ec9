import { posix } from "node:path";
import { Problem } from "@/lib/platform/http/problem";
import { MAX_COLUMNS, tooManyRows, XML_OVERHEAD } from "../limits";
import { excerpt } from "../report";
import { HEADER_WITHIN, type Layout, type Row, type Sheet } from "../sheet";
import { type Archive, openArchive } from "./archive";
import { builtInFormat, type CellFormat, cellFormat } from "./formats";

interface Workbook {
  archive: Archive;
  strings: string[];
  styles: CellFormat[];
  maxRows: number;
}

const LEAST_BYTES_A_ROW = 50;

/** Characters that XML cannot hold are written as _x000D_. */
function unescapeText(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

async function readStrings(archive: Archive): Promise<string[]> {
  const strings: string[] = [];
  let runs: string[] = [];
  await archive.read("xl/sharedStrings.xml", {
    close(name, text) {
      if (name === "t") runs.push(text);
      // That run was a guide to pronunciation.
      if (name === "rPh") runs.pop();
      if (name !== "si") return;
      strings.push(unescapeText(runs.join("")));
      runs = [];
    },
  });
  return strings;
}

async function readStyles(archive: Archive, from1904: boolean): Promise<CellFormat[]> {
  const formats = new Map<number, string>();
  const styles: CellFormat[] = [];
  let inCellStyles = false;
  await archive.read("xl/styles.xml", {
    open(name, attribute) {
      const id = Number(attribute("numFmtId"));
      if (name === "numFmt") formats.set(id, attribute("formatCode")?.slice(0, 255) ?? "");
      if (name === "cellXfs") inCellStyles = true;
      if (name === "xf" && inCellStyles) styles.push(cellFormat(formats.get(id) ?? builtInFormat(id), from1904));
    },
  });
  return styles;
}

/** “C7” is in column 2. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + reference.charCodeAt(at) - 64;
  return Math.min(column, MAX_COLUMNS) - 1;
}

/** A sheet opens by stating its extent. One stray cell can stretch that, so its size must bear it out. */
function refuseIfHuge(extent: string, bytes: number, maxRows: number): void {
  const lastRow = Number(/\d+$/.exec(extent.slice(-10))?.[0]);
  if (lastRow > maxRows + HEADER_WITHIN && bytes > lastRow * LEAST_BYTES_A_ROW) throw tooManyRows(maxRows);
}

async function* rowsOf({ archive, strings, styles, maxRows }: Workbook, path: string): AsyncGenerator<Row[]> {
  const plain = cellFormat("General", false);
  const finished: Row[] = [];
  let row: Row = { number: 0, cells: [] };
  let cell = { column: -1, type: "n", style: 0, value: "", formula: "" };

  function cellText(): string {
    const { type, style, value, formula } = cell;
    // A formula counts by the result saved with it. One that was never calculated must not pass for an empty cell.
    if (value === "") return type === "str" ? "" : formula;
    if (type === "s") return strings[Number(value)] ?? "";
    if (type === "b") return value === "1" ? "TRUE" : "FALSE";
    const format = styles[style] ?? plain;
    if (type === "d") return format.date(value);
    return type === "n" ? format.number(Number(value)) : unescapeText(value);
  }

  const slices = archive.walk(path, {
    open(name, attribute) {
      if (name === "dimension") {
        refuseIfHuge(attribute("ref") ?? "", archive.sizeOf(path), maxRows);
      } else if (name === "row") {
        row = { number: Number(attribute("r")) || row.number + 1, cells: [] };
        cell.column = -1;
      } else if (name === "c") {
        const reference = attribute("r");
        const column = reference ? columnOf(reference) : cell.column + 1;
        cell = { column, type: attribute("t") ?? "n", style: Number(attribute("s") ?? 0), value: "", formula: "" };
      }
    },
    close(name, text) {
      if (name === "v" || name === "t") cell.value += text;
      else if (name === "f") cell.formula = `=${text}`;
      else if (name === "c" && (cell.value || cell.formula)) row.cells[cell.column] = cellText();
      else if (name === "row") finished.push(row);
    },
  });
  for await (const _ of slices) yield finished.splice(0);
}

export async function readWorkbook(file: Buffer, { maxBytes, maxRows }: Layout<string>): Promise<Sheet[]> {
  const archive = await openArchive(file, maxBytes * XML_OVERHEAD);
  const paths = new Map<string | undefined, string>();
  await archive.read("xl/_rels/workbook.xml.rels", {
    open: (_, attribute) => paths.set(attribute("Id"), posix.resolve("/xl", attribute("Target") ?? "").slice(1)),
  });

  const tabs: { name: string; hidden: boolean; path: string }[] = [];
  let from1904 = false;
  await archive.read("xl/workbook.xml", {
    open(element, attribute) {
      if (element === "workbookPr") from1904 ||= ["1", "true"].includes(attribute("date1904") ?? "");
      if (element !== "sheet") return;
      const hidden = (attribute("state") ?? "visible") !== "visible";
      tabs.push({ name: excerpt(attribute("name") ?? ""), hidden, path: paths.get(attribute("id")) ?? "" });
    },
  });
  if (tabs.length === 0)
    throw new Problem(422, "The file is a zip archive, but no Excel workbook. Save it as .xlsx or CSV.");

  const workbook = {
    archive,
    maxRows,
    strings: await readStrings(archive),
    styles: await readStyles(archive, from1904),
  };
  return tabs.map(({ path, ...tab }) => ({ ...tab, rows: rowsOf(workbook, path) }));
}
