import type { ReactNode } from "react";
import type { Order } from "@/lib/checkout/orders/read";

const REFUNDS = { card: "The card is refunded. ", cash: "Its cash is not refunded by this. " };

/** Folded away, so that cancelling takes two presses. */
export function CancelOrder({ order: { id, payment, paymentStatus } }: { order: Order }): ReactNode {
  return (
    <details className="panel">
      <summary>Cancel this order</summary>
      <form className="row spread" method="post" action={`/api/admin/orders/${id}/cancel`}>
        <p>{`Its goods go back in stock. ${paymentStatus === "paid" ? REFUNDS[payment] : ""}This cannot be undone.`}</p>
        <button className="button danger" type="submit">
          Cancel and restock
        </button>
      </form>
    </details>
  );
}

export function ReturnOrder({ id }: { id: number }): ReactNode {
  return (
    <details className="panel">
      <summary>The parcel came back</summary>
      <form className="row spread" method="post" action={`/api/admin/orders/${id}/returned`}>
        <p>The order is cancelled and leaves the takings, and its goods go back in stock. This cannot be undone.</p>
        <button className="button danger" type="submit">
          Close and restock
        </button>
      </form>
    </details>
  );
}
