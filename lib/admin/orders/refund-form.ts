import { type RefundRequest, refundRequest } from "@/lib/checkout/orders/refund-plan";
import type { Refund } from "@/lib/checkout/payments/schema";
import { parseInput } from "@/lib/platform/http/parse";
import { badField, Problem } from "@/lib/platform/http/problem";
import { readAmount } from "@/lib/spreadsheets/amount";
import { Unreadable } from "@/lib/spreadsheets/report";

const LINE = "line-";

export function lineField(productId: number | string): string {
  return `${LINE}${productId}`;
}

/** Every tab that shows the order as it is now has the same key, so only one of them can refund. */
export function formKey(refunds: Refund[]): string {
  return `form-${refunds.length}`;
}

/** The form has a quantity for each line, and an amount as people write it. Only its `rest` button refunds everything. */
export function readRefundForm(form: Record<string, unknown>): RefundRequest {
  const goods = Object.entries(form)
    .filter(([name, quantity]) => name.startsWith(LINE) && Number(quantity) !== 0)
    .map(([name, quantity]) => ({ productId: name.slice(LINE.length), quantity }));
  const amount = form.amount ? typedAmount(String(form.amount)) : undefined;
  if (goods.length === 0 && amount === undefined && !form.rest) {
    throw new Problem(400, "Enter how many of a line to refund, or an amount.");
  }
  return parseInput(refundRequest, {
    amount,
    // Goods that come back for no money can still be refunded later.
    lines: goods.length > 0 && amount !== 0 && !form.rest ? goods : undefined,
    restock: Boolean(form.restock) && (form.rest ? true : goods),
    idempotencyKey: form.idempotencyKey,
  });
}

function typedAmount(text: string): number {
  try {
    return readAmount(text);
  } catch (error) {
    throw error instanceof Unreadable ? badField(400, "amount", `“${error.value}” ${error.reason}.`) : error;
  }
}
