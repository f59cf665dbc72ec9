import type { Planning } from "./plan-item";
import { salePriceOf } from "./stored";
import type { ChangedVariant, Outcome, VariantValues } from "./types";

/** A changed variant as a preview lists it, beside the values that the shop has now. */
export function exampleOf(outcome: Outcome, { stored, categories, now }: Planning): ChangedVariant {
  function valuesOf({ row, group, salePrice }: Omit<Outcome, "changes">): VariantValues {
    const { sku, name, options, price, stock, archived, categoryId } = row;
    const shared = {
      category: categories.nameOf(categoryId),
      slug: group?.slug,
      optionNames: group?.optionNames ?? [],
    };
    return { sku, name, options, price, salePrice, stock, archived, ...shared };
  }
  const row = stored.productsById.get(outcome.row.id);
  const before = row && { row, group: stored.groupsById.get(row.groupId), salePrice: salePriceOf(row, stored, now) };
  return { ...valuesOf(outcome), changes: outcome.changes, before: before && valuesOf(before) };
}
