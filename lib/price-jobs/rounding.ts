import { badField } from "@/lib/platform/http/problem";
import { currency } from "@/lib/pricing/currency";
import type { JobRequest } from "./request";
import type { Rule } from "./types";

/** An ending alone fills the last digits of a price, and all of its decimals: .99 comes every 1.00, and 9,000 every 10,000. */
export function ruleOf({ change, roundTo, ending }: Pick<JobRequest, "change" | "roundTo" | "ending">): Rule {
  if (!ending) return { ...change, roundTo: roundTo ?? 1 } as Rule;
  if (roundTo && roundTo <= ending) throw badField(400, "ending", "must be less than roundTo.");
  return { ...change, roundTo: roundTo ?? 10 ** Math.max(String(ending).length, currency().decimals), ending } as Rule;
}

/** Why a rule leaves a product alone: a coarse step can round a cut up past the old price, or a rise down past it. */
export function roundingFault(rule: Rule, from: number, to: number): string | null {
  if ("price" in rule) return null;
  const change = "percent" in rule ? rule.percent : rule.amount;
  if (change < 0 && to > from) return "would become dearer once rounded";
  return change > 0 && to < from ? "would become cheaper once rounded" : null;
}
