import type { discounts } from "@/db/schema/checkout";
import { shareOf } from "@/lib/pricing/money";

export type Discount = typeof discounts.$inferSelect;

type Terms = Pick<Discount, "percent" | "amount" | "categoryIds">;
type Line = { price: number; quantity: number; categoryId: number };

export function covers({ categoryIds }: Terms, { categoryId }: Line): boolean {
  return categoryIds?.includes(categoryId) ?? true;
}

/** What a discount takes off each line. Only the running total is rounded, so the shares add up to the discount. */
export function allot(terms: Terms, lines: Line[]): number[] {
  const values = lines.map((line) => (covers(terms, line) ? line.price * line.quantity : 0));
  const covered = values.reduce((sum, value) => sum + value, 0);
  const off = terms.percent ? Math.max(1, shareOf(covered, Math.round(terms.percent * 100), 10_000)) : terms.amount;
  const discount = Math.min(off ?? 0, covered);
  let before = 0;
  return values.map((value) => {
    before += value;
    return shareOf(discount, before, covered) - shareOf(discount, before - value, covered);
  });
}
