import { readAmount } from "@/lib/spreadsheets/amount";
import { Unreadable } from "@/lib/spreadsheets/report";
import type { FormState } from "../form/use-form";

export const NEW_JOB = {
  by: "category",
  category: "",
  search: "",
  skus: "",
  ids: "",
  option: "",
  optionValues: [] as string[],
  direction: "lower",
  size: "",
  unit: "percent",
  roundTo: "1",
  ending: "",
  startsAt: "",
  endsAt: "",
};

export type JobState = FormState<typeof NEW_JOB>;

/** The control for a field of the API, such as `select.skus.3` or `change.percent`. */
export function controlFor(field: string): string {
  const [group, name = group] = field.split(".") as [string, string?];
  if (group === "withOptions") return "option";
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

/** People write an ending as .99, without its zero. */
const readEnding = (text: string): number => readAmount(text.replace(/^(?=[.,])/, "0"));

function selectionOf({ values: { by, skus }, read }: JobState): object {
  if (by === "all") return { all: true };
  if (by === "skus") return { skus: readList(skus, /[\n\t,;]/) };
  return by === "ids" ? { ids: read(by, readIds) } : { [by]: read(by, String) };
}

/** Amounts are read as in a price file, so 199.000 and 199k work here too. */
export function ruleOf(form: JobState): object {
  const { option, optionValues, direction, unit, roundTo } = form.values;
  const products = { select: selectionOf(form), withOptions: option ? { [option]: optionValues } : null };
  if (direction === "set") return { ...products, change: { price: form.read("size", readAmount) } };
  const size = form.read("size", unit === "amount" ? readAmount : readPercent);
  const rounding = roundTo === "ending" ? { ending: form.read("ending", readEnding) } : { roundTo: Number(roundTo) };
  return { ...products, change: { [unit]: direction === "lower" ? -size : size }, ...rounding };
}
