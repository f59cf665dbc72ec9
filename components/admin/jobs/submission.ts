import { readAmount } from "@/lib/spreadsheets/amount";
import { Unreadable } from "@/lib/spreadsheets/report";

/** The body and query of a POST to /api/admin/price-jobs. */
export interface Submission {
  body: unknown;
  query: Record<string, string>;
}

type Read = (name: string) => string;

function selectionOf(text: Read): object {
  const by = text("by");
  const list = (separator: RegExp): string[] =>
    text(by)
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  if (by === "all") return { all: true };
  if (by === "skus") return { skus: list(/[\n\t,;]/) };
  if (by !== "ids") return { [by]: text(by) };
  const ids = list(/[\s,;]/);
  const wrong = ids.find((id) => !/^\d+$/.test(id));
  if (wrong) throw new Unreadable(wrong, "is not a product id");
  return { ids: ids.map(Number) };
}

/** Amounts are read as in a price file, so 199.000 and 199k work here too. */
function changeOf(text: Read): object {
  const size = text("size");
  if (text("direction") === "set") return { price: readAmount(size) };
  const sign = text("direction") === "lower" ? -1 : 1;
  if (text("unit") === "amount") return { amount: sign * readAmount(size) };
  const percent = /^(\d+(?:[.,]\d{1,2})?) ?%?$/.exec(size)?.[1];
  if (!percent) throw new Unreadable(size, "is not a percentage like 20 or 12.5");
  return { percent: sign * Number(percent.replace(",", ".")) };
}

/**
 * A copy in memory, so that Start sends the bytes that were previewed. A browser refuses to read a file that has changed
 * since it was chosen, and some do not notice when the same name is chosen again, so the field is emptied.
 */
async function copyOf(file: File, element: HTMLFormElement): Promise<Blob> {
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch (cause) {
    const field = element.elements.namedItem("file") as HTMLInputElement;
    field.value = "";
    field.focus();
    throw new Error(`“${file.name}” has been changed or moved since you chose it. Choose it again.`, { cause });
  }
}

export async function submissionOf(element: HTMLFormElement): Promise<Submission> {
  const form = new FormData(element);
  const text: Read = (name) => String(form.get(name) ?? "").trim();
  const times = Object.fromEntries(["startsAt", "endsAt"].filter(text).map((name) => [name, text(name)]));
  const file = form.get("file");
  if (file instanceof File) return { body: await copyOf(file, element), query: { name: file.name, ...times } };
  try {
    return {
      body: { select: selectionOf(text), change: changeOf(text), roundTo: Number(text("roundTo") || 1), ...times },
      query: {},
    };
  } catch (error) {
    throw error instanceof Unreadable ? new Error(`“${error.value}” ${error.reason}.`) : error;
  }
}
