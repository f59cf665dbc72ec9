import { Problem } from "@/lib/platform/http/problem";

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
] as const;

export type Reason = (typeof REASONS)[number];

/** The refusals that stop an order until the shopper has seen the cart again. */
export function stopsCheckout(reason: Reason | undefined): boolean {
  return reason === "total" || reason === "lines" || reason === "stock";
}

export function refusal(status: number, reason: Reason, detail: string, fields: object = {}): Problem {
  return new Problem(status, detail, { reason, ...fields });
}
