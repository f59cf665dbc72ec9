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
] as const;

export type Reason = (typeof REASONS)[number];

export function refusal(status: number, reason: Reason, detail: string, fields: object = {}): Problem {
  return new Problem(status, detail, { reason, ...fields });
}
