import { quote } from "@/lib/platform/http/parse";
import { badField } from "@/lib/platform/http/problem";
import { foldSku } from "@/lib/spreadsheets/text";
import type { Group } from "./read-group";

/**
 * Refuses a group whose variants a shopper could not tell apart. Archived ones do not count until they come back.
 * A refusal carries the `stored` group, because the variant in the way may be one that the editor has not seen.
 */
export function refuseBadOptions({ optionNames, variants: all }: Group, stored?: Group): void {
  const refuse = (field: string, message: string): never => {
    throw badField(400, field, message, { group: stored });
  };
  const variants = all.filter(({ archived }) => !archived);
  if (new Set(optionNames.map(foldSku)).size < optionNames.length)
    refuse("optionNames", "must differ from each other.");
  if (optionNames.length === 0 && variants.length > 1)
    refuse("optionNames", "several variants need an option, such as Size.");
  const skus = new Map<string, string>();
  for (const { sku, options } of variants) {
    if (options.length !== optionNames.length || options.includes(""))
      refuse("options", `${quote(sku)} needs one value for each option.`);
    const key = JSON.stringify(options.map(foldSku));
    const twin = skus.get(key);
    if (twin) refuse("options", `${quote(twin)} and ${quote(sku)} are both ${quote(options.join(" / "))}.`);
    skus.set(key, sku);
  }
}
