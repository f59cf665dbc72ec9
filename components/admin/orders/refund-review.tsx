import type { ReactNode } from "react";
import { Outcome } from "@/components/outcome";
import { HiddenFields } from "@/components/selling/form";
import { formKey, readRefundForm } from "@/lib/admin/orders/refund-form";
import { describeLine } from "@/lib/checkout/orders/messages";
import { planRefund, type RefundPlan, stillToRestock } from "@/lib/checkout/orders/refund-plan";
import { Problem } from "@/lib/platform/http/problem";
import { formatMoney, toDecimal } from "@/lib/pricing/money";
import type { RefundsOfOrder } from "./refund-form";

/** Says what a refund form would do. Its button sends the very amount that it shows. */
export function RefundReview({
  order,
  refunds,
  restocked,
  form,
}: RefundsOfOrder & { form: Record<string, string> }): ReactNode {
  let plan: RefundPlan;
  try {
    if (form.idempotencyKey !== formKey(refunds)) {
      throw new Problem(409, "A refund has been made since this form was opened. The order's page lists it.");
    }
    plan = planRefund(order, refunds, readRefundForm(form.rest ? { ...form, amount: "" } : form));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return <Outcome tone="warn">{error.message}</Outcome>;
  }
  const back = stillToRestock(plan);
  const list = (unitsOf: (productId: number, ordered: number) => number): string =>
    order.lines
      .map((line) => ({ ...line, quantity: unitsOf(line.productId, line.quantity) }))
      .filter(({ quantity }) => quantity > 0)
      .map((line) => describeLine(line, "en"))
      .join(", ");
  const goods = list((id) => plan.lines[id] ?? 0);
  const shelved = list((id, ordered) => Math.min(back[id] ?? 0, ordered - (restocked[id] ?? 0)));
  const amount = formatMoney(plan.amount, "en");
  const how = order.payment === "card" ? "Stripe returns it to the card." : "You hand the cash back yourself.";
  return (
    <form className="panel stack" method="post" action={`/api/admin/orders/${order.id}/refund`}>
      <HiddenFields values={{ ...form, amount: toDecimal(plan.amount) }} />
      <h2>{plan.amount > 0 ? `${amount} of ${formatMoney(order.total, "en")} goes back` : "No money goes back"}</h2>
      {plan.replaces && <p>This takes the place of the refund that failed.</p>}
      {goods && (
        <p>{`The shopper paid ${formatMoney(plan.worth, "en")}${order.tax ? ", with tax," : ""} for ${goods}.`}</p>
      )}
      <p>{shelved ? `Back in stock: ${shelved}.` : "Nothing goes back in stock."}</p>
      {plan.amount > 0 && <p className="muted">{`${how} This cannot be undone.`}</p>}
      <div>
        <button className="button danger" type="submit">
          {plan.amount > 0 ? `Refund ${amount}` : "Restock"}
        </button>
      </div>
    </form>
  );
}
