import type { ReactNode } from "react";
import { whyNotMarkPaid, whyNotShip } from "@/lib/admin/orders/fulfil";
import type { Order } from "@/lib/checkout/orders/read";
import { ShipForm } from "./ship-form";

/** The everyday steps. Refunding and cancelling are further down, and take two presses. */
export function OrderActions({ order }: { order: Order }): ReactNode {
  const { id, shippedAt, paidAt, tracking } = order;
  const obstacle = whyNotShip(order);
  return (
    <div className="panel row spread">
      {obstacle ? (
        !shippedAt && <p className="muted">{`This order cannot be shipped, because ${obstacle}.`}</p>
      ) : (
        <ShipForm id={id} tracking={tracking} isShipped={Boolean(shippedAt)} />
      )}
      <div className="row">
        {!paidAt && !whyNotMarkPaid(order) && (
          <form method="post" action={`/api/admin/orders/${id}/paid`}>
            <button className="button" type="submit">
              Mark as paid
            </button>
          </form>
        )}
        <a href={`/admin/orders/${id}/slip`}>Packing slip</a>
        <a href={`/admin/mail?order=${id}`}>Its mail</a>
      </div>
    </div>
  );
}
