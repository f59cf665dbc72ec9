import type { Rule } from "./types";

/** Why a rule leaves a product alone: a coarse step can round a cut up past the old price, or a rise down past it. */
export function roundingFault(rule: Rule, from: number, to: number): string | null {
  if ("price" in rule) return null;
  const change = "percent" in rule ? rule.percent : rule.amount;
  if (change < 0 && to > from) return "would become dearer once rounded";
  return change > 0 && to < from ? "would become cheaper once rounded" : null;
}
