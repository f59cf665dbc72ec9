import { strToU8, Zip, ZipDeflate } from "fflate";
import { currency } from "@/lib/pricing/currency";

/** A `time` is in ISO 8601, with its offset. A workbook has no time zones, so it gets the clock's reading. */
export type Cell = string | number | null | { time: string };

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';

export const XLSX_TYPE = `${TYPE}.sheet`;

function relationships(targets: Record<string, string>): string {
  const list = Object.entries(targets).map(
    ([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list.join("")}</Relationships>`;
}

const STYLE = { heading: 1, grouped: 2, text: 3, plain: 4, time: 5 };
/** A workbook counts days from here. */
const EPOCH = Date.UTC(1899, 11, 30);

/** Everything in a workbook but its one sheet. */
const fixedParts = (sheetName: string): Record<string, string> => ({
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Override PartName="/xl/workbook.xml" ContentType="${TYPE}.sheet.main+xml"/>
    <Override PartName="/xl/styles.xml" ContentType="${TYPE}.styles+xml"/>
    <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}.worksheet+xml"/></Types>`,
  "_rels/.rels": relationships({ officeDocument: "xl/workbook.xml" }),
  "xl/_rels/workbook.xml.rels": relationships({ worksheet: "worksheets/sheet1.xml", styles: "styles.xml" }),
  "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}">
    <sheets><sheet name="${sheetName}" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
  "xl/styles.xml": `<styleSheet ${MAIN}>
    <numFmts><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
    <fonts><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
    <fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
    <borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>
    <cellXfs><xf/><xf fontId="1" applyFont="1"/>
    <xf numFmtId="3" applyNumberFormat="1"/><xf numFmtId="49" applyNumberFormat="1"/><xf/>
    <xf numFmtId="164" applyNumberFormat="1"/></cellXfs></styleSheet>`,
});

function escapeText(text: string): string {
  return text
    .replace(
      /_(?=x[\dA-F]{4}_)|[\p{Cc}\uFFFE\uFFFF]/giu,
      (char) => `_x${char.charCodeAt(0).toString(16).padStart(4, "0")}_`,
    )
    .replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** A to Z, and then AA. */
function columnName(index: number): string {
  return (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

/** Text goes in as a string cell, which a spreadsheet never evaluates. */
function rowXml(cells: readonly Cell[], number: number): string {
  // Saved as CSV, a cell is what it shows, and 1,299 is ambiguous in a currency with decimals.
  const numberStyle = currency().decimals === 0 ? STYLE.grouped : STYLE.plain;
  const xml = cells.map((cell, column) => {
    const at = `r="${columnName(column)}${number}"`;
    if (cell === null) return "";
    if (typeof cell === "number") return `<c ${at} s="${numberStyle}"><v>${cell}</v></c>`;
    if (typeof cell === "object") {
      const days = (Date.parse(`${cell.time.slice(0, 19)}Z`) - EPOCH) / 86_400_000;
      return `<c ${at} s="${STYLE.time}"><v>${days}</v></c>`;
    }
    const style = number === 1 ? STYLE.heading : STYLE.text;
    return `<c ${at} s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeText(cell)}</t></is></c>`;
  });
  return `<row r="${number}">${xml.join("")}</row>`;
}

/** Streams a one-sheet workbook, whose first row is a frozen header. */
export async function* writeWorkbook(
  widths: readonly number[],
  slices: AsyncIterable<Cell[][]>,
  sheetName = "Prices",
): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    output.push(bytes);
  });
  function begin(path: string, xml: string, complete: boolean): ZipDeflate {
    const part = new ZipDeflate(path, { level: 1 });
    zip.add(part);
    part.push(strToU8(PROLOG + xml), complete);
    return part;
  }
  for (const [path, xml] of Object.entries(fixedParts(sheetName))) begin(path, xml, true);

  const frozen = '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView>';
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  const head = `<worksheet ${MAIN}><sheetViews>${frozen}</sheetViews><cols>${columns.join("")}</cols><sheetData>`;
  const sheet = begin("xl/worksheets/sheet1.xml", head, false);
  let written = 0;
  for await (const rows of slices) {
    sheet.push(strToU8(rows.map((cells) => rowXml(cells, ++written)).join("")));
    yield* output.splice(0);
  }
  sheet.push(strToU8("</sheetData></worksheet>"), true);
  zip.end();
  yield* output;
}
