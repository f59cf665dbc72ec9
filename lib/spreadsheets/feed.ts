import { Problem } from "@/lib/platform/http/problem";
import { slices } from "@/lib/platform/slices";
import { tooManyRows } from "./limits";
import type { Report } from "./report";
import { type Layout, type Row, type Sheet, SLICE_LENGTH } from "./sheet";
import { walkXml } from "./xml";

type Item = Record<string, string>;

async function readItems(xml: string, layout: Layout<string>, report: Report): Promise<Item[]> {
  const items: Item[] = [];
  let item: Item = {};
  /** 1 in an item, 2 in one of its attributes, and 0 outside. */
  let depth = 0;
  const walk = walkXml(slices(xml, SLICE_LENGTH), {
    open(name) {
      if (depth > 0 || name === "item" || name === "entry") depth++;
    },
    close(name, text, hasPrefix) {
      // A price that lies deeper is that of the delivery or of an instalment.
      if (depth === 2) {
        if (!layout.feedAttributes.includes(name)) report.leaveUnused(name);
        // An Atom entry has an id of its own beside g:id.
        else if (hasPrefix || !(name in item)) item[name] = text.trim();
      } else if (depth === 1) {
        if (items.push(item) > layout.maxRows) throw tooManyRows(layout.maxRows);
        item = {};
      }
      if (depth > 0) depth--;
    },
  });
  try {
    for await (const _ of walk);
    if (depth === 0) return items;
  } catch (error) {
    if (error instanceof Problem) throw error;
  }
  throw new Problem(422, `The XML is damaged or cut short at item ${items.length + 1}. Nothing was applied.`);
}

/** A Google Merchant feed in RSS or Atom, as a table. Row 1 is its first item. */
export async function readFeed(xml: string, layout: Layout<string>, report: Report): Promise<Sheet> {
  const items = await readItems(xml, layout, report);
  const header = layout.feedAttributes.filter((name) => items.some((item) => name in item));
  if (!header.includes("id") || header.length < 2) {
    throw new Problem(
      422,
      "The file is XML or HTML, but no Merchant feed with ids and prices. Save it as .xlsx or CSV.",
    );
  }
  async function* rows(): AsyncGenerator<Row[]> {
    let number = 0;
    yield [{ number, cells: header }];
    for await (const slice of slices(items)) {
      yield slice.map((item) => ({ number: ++number, cells: header.map((name) => item[name] ?? "") }));
    }
  }
  return { rows: rows() };
}
