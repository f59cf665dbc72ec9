import { type Edge, readMoment } from "@/lib/pricing/moments";
import { Unreadable } from "./report";
import { tidy } from "./text";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME =
  /(?:^|[ t]|, )(\d{1,2})[:h](\d\d)(?::(\d\d)(?:\.\d+)?)? ?(am|pm|sa|ch)? ?(z|utc|[+-]\d\d:?\d\d|[+-]\d\d$)?(?= |$)/;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(?<day>\d{1,2})[ -](?<name>[a-z]{3})[a-z]*[ ,.-]+(?<year>\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^(?<name>[a-z]{3})[a-z]*\.? (?<day>\d{1,2}),? (?<year>\d{4})$/;

type Order = "day first" | "month first";

const pad = (part: string | number): string => String(part).padStart(2, "0");

/** A cell's date, and its time of day in ISO form (or nothing). */
function split(cell: string): [date: string, time: string] {
  const text = tidy(cell).toLowerCase();
  const found = TIME.exec(text);
  if (!found) return [text, ""];
  const [whole, hour, minute, second = "00", half, offset = ""] = found;
  const hours = half ? (Number(hour) % 12) + (half === "pm" || half === "ch" ? 12 : 0) : Number(hour);
  return [text.replace(whole, "").trim(), `T${pad(hours)}:${minute}:${second}${offset.replace(/z|utc/, "Z")}`];
}

/** The order that a date like 25/01/2027 proves, if it proves one. */
function orderOf(date: string): Order | undefined {
  const [, first, second] = YEAR_LAST.exec(date) ?? [];
  return Number(first) > 12 ? "day first" : Number(second) > 12 ? "month first" : undefined;
}

function dateParts(cell: string, date: string, order: Order | undefined): (string | undefined)[] {
  const named = (DAY_THEN_NAME.exec(date) ?? NAME_THEN_DAY.exec(date))?.groups;
  if (named?.name) return [named.year, String(MONTHS.indexOf(named.name) + 1), named.day];
  const [, first, second, year] = YEAR_LAST.exec(date) ?? [];
  if (!year) return YEAR_FIRST.exec(date)?.slice(1) ?? [];
  const known = orderOf(date) ?? order;
  if (!known && Number(first) !== Number(second)) {
    throw new Unreadable(cell, "is ambiguous: the day or the month may come first; write it like 2027-01-31");
  }
  return known === "month first" ? [year, first, second] : [year, second, first];
}

export type DateReader = (cell: string, edge: Edge) => Date;

/** Reads the dates of one file. 01/02/2027 is accepted only if the file's other dates show which comes first. */
export function dateReader(cells: Iterable<string>, timeZone: string): DateReader {
  const orders = new Set(Array.from(cells, (cell) => orderOf(split(cell)[0])).filter(Boolean));
  const [order] = orders.size === 1 ? orders : [];
  const known = new Map<string, Date>();

  function read(cell: string, edge: Edge): Date {
    const [date, time] = split(cell);
    const [year, month, day] = dateParts(cell, date, order);
    const iso = year && month && day ? `${year.padStart(4, "20")}-${pad(month)}-${pad(day)}${time}` : "";
    const moment = readMoment(iso, edge, timeZone);
    if (typeof moment === "string") throw new Unreadable(cell, moment);
    known.set(edge + cell, moment);
    return moment;
  }
  return (cell, edge) => known.get(edge + cell) ?? read(cell, edge);
}
