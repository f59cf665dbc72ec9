import { Problem } from "@/lib/platform/http/problem";

/** Why a discount code gives nothing. */
const CODE_PROBLEMS = [
  "codeUnknown",
  "codeEarly",
  "codeEnded",
  "codeSpent",
  "codeUsed",
  "codeMinimum",
  "codeGoods",
] as const;

export type CodeProblem = (typeof CODE_PROBLEMS)[number];

/** Whether other goods in the cart would make the code apply. */
export function isMendable(problem: CodeProblem | undefined): boolean {
  return problem === "codeMinimum" || problem === "codeGoods";
}

/** Why a shopper's request was turned down. A script reads it in `reason`, and a page turns it into a notice. */
export const REASONS = [
  "invalid",
  "unknown",
  "missing",
  "quantity",
  "badQuantity",
  "full",
  "empty",
  "total",
  "lines",
  "stock",
  "credentials",
  "taken",
  "throttled",
  "signedOut",
  "noCards",
  "cardAmount",
  "cardsAway",
  "cardsRefused",
  "confirmed",
  "discount",
  "discountUsed",
  ...CODE_PROBLEMS,
] as const;

export type Reason = (typeof REASONS)[number];

/** The refusals that stop an order until the shopper has seen the cart again. */
export function stopsCheckout(reason: Reason | undefined): boolean {
  return ["total", "lines", "stock", "discount", "discountUsed"].includes(reason ?? "");
}

export function refusal(status: number, reason: Reason, detail: string, fields: object = {}): Problem {
  return new Problem(status, detail, { reason, ...fields });
}
