import { readAmount } from "@/lib/spreadsheets/amount";
import { Unreadable } from "@/lib/spreadsheets/report";
import type { FormState } from "../form/use-form";

export const NEW_JOB = {
  by: "category",
  category: "",
  search: "",
  skus: "",
  ids: "",
  direction: "lower",
  size: "",
  unit: "percent",
  roundTo: "1",
  startsAt: "",
  endsAt: "",
};

export type JobState = FormState<typeof NEW_JOB>;

/** The control for a field of the API, such as `select.skus.3` or `change.percent`. */
export function controlFor(field: string): string {
  const [group, name = group] = field.split(".") as [string, string?];
  return group === "change" ? "size" : name;
}

function readList(text: string, separator: RegExp): string[] {
  return text.split(separator).flatMap((item) => item.trim() || []);
}

function readIds(text: string): number[] {
  const ids = readList(text, /[\s,;]/);
  const wrong = ids.find((id) => !/^\d+$/.test(id));
  if (wrong) throw new Unreadable(wrong, "is not a product id");
  return ids.map(Number);
}

function readPercent(text: string): number {
  const percent = /^(\d+(?:[.,]\d{1,2})?) ?%?$/.exec(text)?.[1];
  if (!percent) throw new Unreadable(text, "is not a percentage like 20 or 12.5");
  return Number(percent.replace(",", "."));
}

function selectionOf({ values: { by, skus }, read }: JobState): object {
  if (by === "all") return { all: true };
  if (by === "skus") return { skus: readList(skus, /[\n\t,;]/) };
  return by === "ids" ? { ids: read(by, readIds) } : { [by]: read(by, String) };
}

/** Amounts are read as in a price file, so 199.000 and 199k work here too. */
export function ruleOf(form: JobState): object {
  const { direction, unit, roundTo } = form.values;
  const select = selectionOf(form);
  if (direction === "set") return { select, change: { price: form.read("size", readAmount) } };
  const size = form.read("size", unit === "amount" ? readAmount : readPercent);
  return { select, change: { [unit]: direction === "lower" ? -size : size }, roundTo: Number(roundTo) };
}
