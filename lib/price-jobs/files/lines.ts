import { Problem } from "@/lib/platform/http/problem";
import { tooManyRows } from "@/lib/spreadsheets/limits";
import { openSheets } from "@/lib/spreadsheets/open";
import type { Place, Report } from "@/lib/spreadsheets/report";
import { HEADER_WITHIN, type Layout, type Row, type Sheet } from "@/lib/spreadsheets/sheet";
import { type Columns, checkTitle, unreadSaleColumns, unusedHeadings } from "./columns";

/** A row below a header, cut down to the cells that we read. A role is undefined if the sheet has no such column. */
export type Line<Role extends string> = Place & Partial<Record<Role, string>>;

interface Header {
  cells: string[];
  columns: Columns;
  roles: [string, number][];
  /** A line with every role empty. V8 keeps its copies compact, but makes a hash table of an object that grows key by key. */
  blank: object;
  unread: Set<number>;
}

/** Excel's last. Empty rows count towards this, and not towards the limit of a layout. */
const LAST_ROW = 2 ** 20;

const isFilled = (cell: string | undefined): cell is string => Boolean(cell?.trim());

function headerOf(cells: string[], layout: Layout<string>, report: Report): Header {
  const columns = layout.readHeader(cells);
  for (const heading of unusedHeadings(cells, columns)) report.leaveUnused(heading);
  const roles = Object.entries(columns).filter((entry): entry is [string, number] => entry[1] !== undefined);
  const blank = { sheet: "", row: 0, ...Object.fromEntries(roles.map(([role]) => [role, ""])) };
  return { cells, columns, roles, blank, unread: new Set(unreadSaleColumns(cells)) };
}

/** A header may come again, above each group of goods. Only a row with words in place of its price can be one. */
function mayBeHeader(cells: string[], header: Header | undefined): boolean {
  if (!header) return true;
  const column = header.columns.price ?? header.columns.salePrice;
  if (column === undefined) return cells[0] === header.cells[0];
  return isFilled(cells[column]) && !/\d/.test(cells[column]);
}

/** In `CP-1,199,000` the price would read as 199. A name with a bare comma shifts the cells after it likewise. */
function isShifted(cells: string[], header: Header, delimiter: string): boolean {
  if (cells.slice(header.cells.length).some(isFilled)) return true;
  const { price, salePrice, compareAt } = header.columns;
  return [price, salePrice, compareAt].some((column) => {
    if (delimiter !== "," || column === undefined) return false;
    const next = cells[column + 1] ?? "";
    if (!/^\s*\d{1,3}$/.test(cells[column] ?? "") || !/^\d{3}(?!\d)/.test(next)) return false;
    return next.startsWith("0") || cells.length > header.cells.length || !isFilled(header.cells[column + 1]);
  });
}

/** Adds a sheet's lines, and says whether it had a header. */
async function readSheet(sheet: Sheet, layout: Layout<string>, lines: object[], report: Report): Promise<boolean> {
  let header: Header | undefined;
  const titles: Row[] = [];
  const placeOf = ({ number }: Row): Place => ({ sheet: sheet.name, row: number });

  for await (const rows of sheet.rows) {
    for (const row of rows) {
      const { cells } = row;
      if (row.number > LAST_ROW) throw tooManyRows(layout.maxRows);
      if (!cells.some(isFilled)) continue;
      const line = placeOf(row);
      if (mayBeHeader(cells, header) && layout.isHeader(cells)) {
        for (const title of titles.splice(0)) report.attempt(placeOf(title), () => checkTitle(title.cells));
        report.attempt(line, () => {
          header = headerOf(cells, layout, report);
        });
        report.refuseIfFaulty();
      } else if (!header) {
        if (titles.push(row) >= HEADER_WITHIN) return false;
      } else if (sheet.delimiter && isShifted(cells, header, sheet.delimiter)) {
        report.fault(
          line,
          cells.join(sheet.delimiter),
          `has more cells than the header; put quotation marks around a value that holds “${sheet.delimiter}”`,
        );
      } else {
        const filled: Record<string, unknown> = { ...header.blank, ...line };
        for (const [role, column] of header.roles) {
          const cell = cells[column];
          if (!isFilled(cell)) continue;
          filled[role] = cell;
          if (sheet.garbled && cell.includes("\uFFFD"))
            report.fault(line, cell, "is not UTF-8 text; save the file as “CSV UTF-8” or .xlsx");
        }
        if (lines.push(filled) > layout.maxRows) throw tooManyRows(layout.maxRows);
        for (const column of header.unread) {
          if (!isFilled(cells[column])) continue;
          report.skip(line, header.cells[column] ?? "", "is a column that is not read; for a sale, give a Sale price");
          header.unread.delete(column);
        }
      }
    }
  }
  return header !== undefined;
}

/** The lines of every visible sheet that has a header. Other sheets are listed as skipped. */
export async function readLines<Role extends string>(
  file: Buffer,
  layout: Layout<Role>,
  report: Report,
): Promise<Line<Role>[]> {
  const lines: Line<Role>[] = [];
  let found = false;
  for (const sheet of await openSheets(file, layout, report)) {
    if (!sheet.hidden && (await readSheet(sheet, layout, lines, report))) found = true;
    else
      report.skip(
        { sheet: sheet.name, row: 1 },
        sheet.name ?? "",
        sheet.hidden ? "is a hidden sheet" : `is a sheet without ${layout.needs}`,
      );
  }
  if (found) return lines;
  throw new Problem(
    422,
    `The file has no header row with ${layout.needs}. It must be .xlsx, a Merchant feed, or CSV or TSV in UTF-8 or UTF-16.`,
  );
}
